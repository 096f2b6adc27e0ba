from datetime import UTC, datetime

import pytest

from panels.method.country_lists import read_country_list
from panels.method.populations import read_populations, read_shares
from panels.tables.faults import BadInput
from panels.tables.source import Source

WORLD_BANK = """"Data Source","Made-up indicators",

"Country Name","Country Code","Indicator Name","2019","2020","2021","2022",
"World","WLD","Test","90","99","","",
"Turkiye","TUR","Test","40","50","55","",
"Kosovo","XKX","Test","1","2","","",
"Eritrea","ERI","Test","3","","","",
"Channel Islands","CHI","Test","10","11","","",
"""


def upload(text):
    return Source.upload("file.csv", text.encode())


def test_the_newest_year_that_most_countries_have_is_read():
    found = read_populations(upload(WORLD_BANK))
    assert (found.year, found.years) == (2020, (2019, 2020, 2021))
    assert found.values == {"GG": 4, "JE": 7, "TR": 50, "XK": 2}
    assert (found.skipped, found.empty, found.derived) == (("World",), ("ER",), ("GG", "JE"))


def test_a_year_can_be_chosen_if_it_has_values():
    assert read_populations(upload(WORLD_BANK), 2019).values["ER"] == 3
    with pytest.raises(BadInput, match="2019–2021"):
        read_populations(upload(WORLD_BANK), 2022)


def test_the_un_counts_in_thousands_and_its_far_projections_are_not_the_default():
    text = "country_code\tcountry\t2020\t2199\n900\tWorld\t9\t9\n954\tMicronesia\t5.5\t6\n"
    found = read_populations(upload(f"{text}583\tMicronesia (Fed. States of)\t1.234\t2\n"))
    assert (found.values, found.skipped) == ({"FM": 1234}, ("World", "Micronesia"))


def test_a_plain_table_skips_nothing():
    plain = "Ülke;Nüfus\nTürkiye;85.372.377\nNA;3.000.000\n"
    assert read_populations(upload(plain)).values == {"NA": 3_000_000, "TR": 85_372_377}
    with pytest.raises(BadInput, match=r"row 4.*'Germny'"):
        read_populations(upload(f"{plain}Germny;1\n"))


@pytest.mark.parametrize(
    "text",
    [
        WORLD_BANK,
        "country,share\nTR,0.5\n",
        "country,share\nTR,50%\n",
        "country,share (%)\nTR,50\n",
        "country,2020\nTR,0.5\n",
    ],
)
def test_shares_become_fractions(text):
    assert read_shares(upload(text)).values["TR"] == 0.5


def test_a_share_above_one_needs_its_percent_sign():
    with pytest.raises(BadInput, match="from 0 to 1"):
        read_shares(upload("country,share\nTR,50\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Turkey\r\n\r\nKorea, Republic of\r\nNA\r\nTürkiye",
        "- Turkey\n• South Korea,\n3. Namibia",
        "Turkey, Korea, Republic of, Namibia",
        "TR;KR\tNA",
    ],
)
def test_a_pasted_list_is_read_however_it_is_laid_out(text):
    assert read_country_list(text, "List") == ["TR", "KR", "NA"]


def test_every_unknown_name_in_a_list_is_reported():
    with pytest.raises(BadInput) as refusal:
        read_country_list("France\nCongo\nSudan, South\n", "List")
    assert [(f.row, f.value) for f in refusal.value.faults] == [(2, "Congo"), (3, "Sudan, South")]


def test_the_real_files_give_their_published_totals(shared):
    folder = shared / "data" / "population"
    bank = read_populations(next(folder.glob("API_SP.POP*")))
    assert (bank.year, sum(bank.values.values())) == (2024, 8_118_643_547)
    assert len(bank.values) == 217 + 1  # the Channel Islands are two territories
    nations = read_populations(folder / "popprojMed.txt")
    assert (len(nations.values), nations.year) == (236, datetime.now(UTC).year)
    online = read_shares(next(folder.glob("API_IT.NET*")))
    assert (online.year, round(online.values["TR"], 3)) == (2016, 0.583)
    vendor = Source.at(folder / "vendor-country-names.txt").text()
    assert len(read_country_list(vendor, "List")) == 188
