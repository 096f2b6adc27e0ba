import csv
import gzip
import io
import shutil
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner

from geo1000.cli import main
from geo1000.lifecycle.starting.loading import load_study
from panels.method import cldr, names
from panels.method.study_format import check_observations, pack_study, read_study, write_study
from panels.method.vocabulary import FrameSource
from panels.tables import limits
from panels.tables.faults import BadInput
from panels.tables.source import Source
from panels.tables.writing import write_table
from tests.paths import STUDIES

FOLDERS = sorted(path for path in STUDIES.iterdir())
VARIED = [path for path in FOLDERS if path.name != "sentinel-full-cycle"]  # the same kind, larger
HEADER = 'format = 1\nname = "Test"\nentity = "E"\nproduct = "P"\nowner = "O"\n'
SMALL = {
    "study.toml": HEADER,
    "countries.csv": "country,status\nTR,CE-4\nCU,CE-1\n",
    "languages.csv": "language,support\ntr,LS-4\nzh-Hans,LS-3\n",
    "observations.csv": "id,country,language,outcome\na,TR,tr,PASS\n",
}


def comparable(study):
    frames = {name: getattr(study, name) for name in ("observations", "ratings")}
    return replace(study, **{name: (f.schema, f.rows()) for name, f in frames.items()})


def make(folder, changes=None):
    folder.mkdir(exist_ok=True)
    for name, text in (SMALL | (changes or {})).items():
        if text is not None:
            (folder / name).write_text(text, encoding="utf-8")
    return folder


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return Source.upload("study.zip", content.getvalue())


def delimited(rows, separator=",", encoding="utf-8", suffix=".csv", newline="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return suffix, text.getvalue().encode(encoding)


def respelled(rows, **spell):
    header, *body = rows
    cells = (zip(header, row, strict=True) for row in body)
    return [header, *([spell.get(n, str)(c) if c else c for n, c in row] for row in cells)]


def named(rows, locale):
    return respelled(
        rows,
        country=lambda code: names.country_name(code, locale).replace("’", "'"),
        language=lambda tag: names.language_name(tag, locale),
    )


def loosely_typed(rows):
    codes = [
        "status",
        "support",
        "sets",
        "panel",
        "outcome",
        "error",
        "drift",
        "invalid",
        "prompt_gate",
    ]
    loose = dict.fromkeys(codes, lambda c: f" {c.lower().replace('-', '').replace('_', ' ')} ")
    header, *body = respelled(rows, **loose, language=lambda tag: tag.lower().replace("-", "_"))
    return [[f" {name.replace('_', ' ').title()}" for name in header], *body]


SAVED = {
    "semicolons": lambda rows: delimited(rows, ";"),
    "unicode text": lambda rows: delimited(rows, "\t", "utf-16", ".tsv"),
    "byte-order mark": lambda rows: delimited(rows, encoding="utf-8-sig", newline="\r"),
    "Turkish Windows": lambda rows: delimited(named(rows, "tr"), ";", "cp1254"),
    "English names": lambda rows: delimited(named(rows, "en")),
    "title": lambda rows: delimited([["Audit, first cycle"], [], *rows]),
    "empty rows": lambda rows: delimited([r for row in rows for r in (row, [], [""] * len(row))]),
    "other columns": lambda rows: delimited([[*reversed(row), "Note"] for row in rows]),
    "case and spacing": lambda rows: delimited(loosely_typed(rows)),
    "grouped digits and alpha-3": lambda rows: delimited(
        respelled(
            rows,
            population=lambda number: f"{int(number):,}".replace(",", "."),
            country=lambda code: cldr.territories()[code].alpha3,
        )
    ),
    "gzip": lambda rows: (".csv.gz", gzip.compress(delimited(rows)[1])),
    "workbook": lambda rows: (
        ".XLSX",
        b"".join(write_table("xlsx", ["Title"], respelled(rows, population=int, wave=int))),
    ),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("study", VARIED, ids=lambda path: path.name)
def test_a_study_reads_the_same_however_it_is_saved(study, way, tmp_path):
    shutil.copy(study / "study.toml", tmp_path)
    for table in study.glob("*.csv"):
        suffix, content = SAVED[way](list(csv.reader(table.read_text("utf-8").splitlines())))
        (tmp_path / f"{table.stem}{suffix}").write_bytes(content)
    assert comparable(read_study(tmp_path)) == comparable(read_study(study))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.name)
def test_a_written_study_reads_back_equal(folder, tmp_path):
    study = read_study(folder)
    write_study(study, tmp_path)
    assert comparable(read_study(tmp_path)) == comparable(study)


def test_defaults_are_filled_in_and_written_out(tmp_path):
    study = read_study(make(tmp_path / "in"))
    population = cldr.territories()["TR"].population
    assert study.observations.row(0)[:4] == ("a", "a", 1, "POPULATION")
    assert study.countries["TR"].population == population
    assert study.header.frame_source is FrameSource.CLDR
    assert [(cell.country, cell.language) for cell in study.frame] == [("TR", "tr")]
    write_study(study, tmp_path / "out")
    assert str(population) in (tmp_path / "out/countries.csv").read_text("utf-8")
    assert comparable(read_study(tmp_path / "out")) == comparable(study)


def test_a_study_with_no_countries_is_all_in_one_pseudo_country(tmp_path):
    changes = {"countries.csv": None, "observations.csv": "id,language,outcome\na,tr,\n"}
    study = read_study(make(tmp_path / "in", changes))
    assert {cell.country for cell in study.frame} == set(study.observations["country"]) == {"ZZ"}
    write_study(study, tmp_path / "out")
    assert comparable(read_study(tmp_path / "out")) == comparable(study)


RATED = {
    "observations.csv": "id,participant,country,language,outcome,observed_at,answer\n"
    + "".join(f"o{n},=Person {n % 3},TR,tr,PASS,2026-03-{n:02},secret\n" for n in range(1, 12)),
    "ratings.csv": "observation,judge,outcome\no2,Judge B,PASS\no2,Judge A,ISSUE\n",
    "record.json": '{"method_version": 1}',
}


def test_dates_ratings_record_and_formula_like_ids_survive_writing(tmp_path):
    study = read_study(make(tmp_path / "in", RATED))
    assert study.measured == (date(2026, 3, 1), date(2026, 3, 11))
    write_study(study, tmp_path / "out")
    assert '"=' not in (tmp_path / "out/observations.csv").read_text("utf-8")
    assert comparable(read_study(tmp_path / "out")) == comparable(study)


def test_the_public_form_has_numbers_in_the_same_text_order(tmp_path):
    study = read_study(make(tmp_path / "in", RATED))
    write_study(study, tmp_path / "out", public=True)
    public = read_study(tmp_path / "out")
    assert public.observations["id"].to_list()[:2] == ["01", "04"]  # o1, o10, o11, o2
    assert public.observations["participant"].to_list()[:4] == ["2", "3", "1", "2"]
    assert public.ratings.rows() == [("04", "2", "PASS"), ("04", "1", "ISSUE")]
    assert (public.measured, public.record) == (study.measured, {"method_version": 1})


def test_an_import_gets_the_text_exactly_as_written():
    source = Source.upload("rows.csv", b'key,language,outcome,answer\n1,tr,good," \'=a\r\nb "\n')
    table = check_observations(
        source, [], ["tr"], mapping={"id": "key"}, values={"outcome": {"good": "PASS"}}
    )
    assert table.accepted().select("outcome", "answer").rows() == [("PASS", " '=a\r\nb ")]


OBSERVED = "id,country,language,outcome,drift\n"
FRAME = "country,language,population\n"


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("observations.csv", f"{OBSERVED}a,DE,tr,PASS,\n", "'DE'.*not in the country registry"),
        ("observations.csv", f"{OBSERVED}a,TR,zh,PASS,\n", "language registry.*mean zh-Hans"),
        ("observations.csv", f"{OBSERVED}a,TR,tr,PASS,unusable language output\n", "cannot pass"),
        ("observations.csv", "id,language,outcome\na,tr,PASS\n", "column country.*missing"),
        ("observations.tsv", "id", "Another file holds the same table"),
        ("languages.csv", None, "no languages.csv"),
        ("countries.csv", None, "no country registry"),
        ("countries.csv", "country,status\nTR,CE-4\nTurkey,CE-3\n", "row 3.*already in row 2"),
        ("frame.csv", f"{FRAME}TR,tr,80000000\nTR,zh-Hans,80000000\n", "TR add up to 160,000,000"),
        ("frame.csv", f"{FRAME}TR,tr,1\nTUR,Türkçe,1\n", "already in row 2"),
        ("frames.csv", FRAME, "Save this as frame.csv"),
        ("frame.xls", FRAME, "Save this as frame.csv"),
        ("ratings.csv", "observation,judge,outcome\nb,j,PASS\n", "No observation has this id"),
        ("ratings.csv", "observation,judge,outcome\na,j,PASS\na,j,ISSUE\n", "already in row 2"),
        ("study.toml", f'{HEADER}methd = "combined"', "Did you mean method"),
        ("study.toml", f"{HEADER}[thresholds]\nmin_cover = 80", "share from 0 to 1"),
        ("study.toml", f"{HEADER}[thresholds]\nestimate = nan", "number of people"),
        ("study.toml", f"{HEADER}[thresholds]\nestimate = 10", "above estimate"),
        ("study.toml", HEADER.replace("1", "3"), "reads format = 1, 2"),
        ("study.toml", "format = 1", "owner is missing"),
        ("study.toml", "name = Test", "not valid TOML"),
        pytest.param("record.json", "[" * 100_000, "not a study's record", id="endless nesting"),
        ("record.json", '{"a":' * 30 + "1" + "}" * 30, "nested more than"),
        ("record.json", '{"a": NaN}', "not finite"),
        ("record.json", '{"a": 1, "a": 2}', "repeated"),
        ("record.json", '{"measured": ["2026-03-02", "2026-03-01"]}', "first and last day"),
    ],
)
def test_a_faulty_study_is_refused_with_its_remedy(file, text, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        read_study(make(tmp_path, {file: text}))


def test_faults_of_several_files_come_together(tmp_path):
    changes = {"study.toml": "", "frame.csv": "", "observations.csv": f"{OBSERVED}a,TR,tr,ok,\n"}
    with pytest.raises(BadInput) as refusal:
        read_study(make(tmp_path, changes))
    assert {Path(fault.file).name for fault in refusal.value.faults} == set(changes)


@pytest.mark.parametrize("prefix", ["", "My study/", "bundle/data/", "windows\\", "../../"])
def test_a_zip_is_read_in_place_wherever_the_study_lies_in_it(prefix, tmp_path, monkeypatch):
    expected = read_study(make(tmp_path / "in"))
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    before = set(tmp_path.rglob("*"))
    files = {prefix + name: text for name, text in SMALL.items()} | {"__MACOSX/._study.toml": ""}
    assert comparable(read_study(zipped(files))) == comparable(expected)
    assert set(tmp_path.rglob("*")) == before


def test_an_unpacked_bundle_is_a_study(tmp_path):
    (tmp_path / "bagit.txt").touch()
    assert comparable(read_study(make(tmp_path / "data"))) == comparable(read_study(tmp_path))


def test_a_zip_that_is_ambiguous_or_unbounded_is_refused(monkeypatch):
    with pytest.raises(BadInput, match="several studies"):
        read_study(zipped(SMALL | {"old/study.toml": HEADER}))
    with pytest.raises(BadInput, match="ordinary compression"):
        read_study(zipped(SMALL, zipfile.ZIP_BZIP2))
    with zipped(SMALL).opener() as whole, pytest.raises(BadInput, match="intact zip"):
        read_study(Source.upload("study.zip", whole.read()[3:]))
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    with pytest.raises(BadInput, match="more than 1 MB"):
        read_study(zipped(SMALL | {"ratings.csv": "\n" * 2 * limits.MB}))


def test_packing_keeps_only_the_files_that_count_and_is_repeatable(tmp_path):
    folder = make(tmp_path, {"contacts.csv": "private"})
    first, second = io.BytesIO(), io.BytesIO()
    pack_study(folder, first)
    pack_study(Source.upload("study.zip", first.getvalue()), second)
    assert first.getvalue() == second.getvalue()
    archive = zipfile.ZipFile(first)
    assert {name: archive.read(name).decode() for name in archive.namelist()} == SMALL


def test_init_writes_a_study_that_reads_and_never_overwrites(tmp_path):
    folder = tmp_path / "new"
    assert CliRunner().invoke(main, ["init", str(folder)]).exit_code == 0
    assert read_study(folder).header.synthetic
    (folder / "frame.csv").unlink()
    (folder / "study.toml").write_text("mine")
    again = CliRunner().invoke(main, ["init", str(folder)])
    assert (again.exit_code, (folder / "study.toml").read_text()) == (2, "mine")
    assert not (folder / "frame.csv").exists()


@pytest.mark.django_db
def test_a_named_encoding_holds_for_a_studys_files_that_are_not_unicode(tmp_path):
    folder = make(tmp_path / "study", {"study.toml": HEADER.replace("Test", "Ölçüm")})
    (folder / "languages.csv").write_bytes("language,support,reason\ntr,LS-4,ı\n".encode("cp1254"))
    card = CliRunner().invoke(main, ["card", str(folder), "--json", "--encoding", "windows-1254"])
    assert card.exit_code == 0, card.output
    stored = load_study(folder, actor=None, encoding="cp1254").audit.study_source.study()
    assert (stored.header.name, stored.languages["tr"].reason) == ("Ölçüm", "ı")
    unknown = CliRunner().invoke(main, ["card", str(folder), "--encoding", "zlib"])
    assert "Give an encoding" in unknown.stderr
