from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import translation

from geo1000.cards import numbers
from geo1000.cli import main
from panels.audits.models import ReferenceFact
from panels.audits.team.forms import AppointmentForm
from panels.audits.team.members import members_of
from panels.core.errors import messages_of
from panels.core.models import User
from panels.core.names import alphabetical
from panels.core.templatetags.site import moment
from panels.tables import limits
from panels.tables.faults import BadInput
from tests.factories import PASSWORD, make_member, make_user
from tests.paths import STUDIES
from tests.sentinels.alarming import seen

STUDY = STUDIES / "five-languages"
pytestmark = pytest.mark.usefixtures("turkish")


class Numbers(forms.Form):
    share = forms.FloatField(required=False)
    people = forms.IntegerField(required=False)


def test_numbers_and_dates_take_their_turkish_forms():
    assert numbers.percent(38 / 120) == "%31,7"
    assert numbers.count(1234) == "1.234"
    assert "2 Oca 2027, 14:05 UTC" in moment(datetime(2027, 1, 2, 14, 5, tzinfo=UTC))


def test_a_limit_in_a_files_fault_takes_its_turkish_form():
    with pytest.raises(BadInput) as refusal:
        limits.check_rows("a.csv", limits.ROWS + 1)
    assert f"{limits.ROWS:,}" in str(refusal.value)
    assert f"Satır sayısı {numbers.count(limits.ROWS)} sınırını" in messages_of(refusal.value)[0]


def test_names_follow_the_turkish_alphabet():
    names = ["Åland", "Almanya", "Curaçao", "Çad", "Honduras", "Irak", "İran", "İsveç", "İtalya"]
    names += ["Orta Afrika", "Özbekistan", "Suriye", "Şili", "Uruguay", "Ürdün"]
    assert sorted(set(names), key=alphabetical) == names
    with translation.override("en"):
        assert sorted(["Curaçao", "Côte"], key=alphabetical) == ["Côte", "Curaçao"]


def test_people_are_listed_and_found_in_turkish(client, draft, lead):
    names = ["Cem", "Çağla", "Işıl", "İpek", "Lead", "Ömer", "Zeynep"]
    for number, name in enumerate(sorted(set(names) - {"Lead"}, reverse=True)):
        user = User.objects.create_superuser(f"{number}@example.org", name)
        draft.memberships.create(user=user, role="viewer")
    client.force_login(user)

    def found(sought):
        return [user.name for user in client.get(f"/people/?lang=tr&q={sought}").context["people"]]

    assert (found(""), found("IŞIL"), found("ipek")) == (names, ["Işıl"], ["İpek"])
    assert [member.user.name for member in members_of(draft)] == names
    offered = [label.split()[0] for _, label in AppointmentForm().fields["user"].choices]
    assert offered[1:] == names


def test_a_label_that_django_capitalises_keeps_its_dot():
    assert ReferenceFact._meta.get_field("statement").formfield().label == "İfade"


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("share", "0,8", 0.8),
        ("share", "0.8", 0.8),
        ("share", "0.125", 0.125),
        ("share", " 1.234,5 ", 1234.5),
        ("people", "1.000", 1000),
        ("people", "85372377", 85372377),
    ],
)
def test_forms_read_numbers_as_they_are_typed(name, typed, meant):
    form = Numbers({name: typed})
    assert form.is_valid()
    assert form.cleaned_data[name] == meant


@pytest.mark.parametrize("typed", ["1,5", "1,234,567", "1.50.0"])
def test_forms_refuse_what_is_no_whole_number(typed):
    assert Numbers({"people": typed}).errors == {"people": ["Tam bir sayı girin."]}


def test_a_form_shows_a_decimal_comma_and_reads_it_back_unchanged():
    assert 'value="1,125"' in str(Numbers(initial={"share": 1.125})["share"])
    assert not Numbers({"share": "1,125"}, initial={"share": 1.125}).has_changed()


def test_the_password_rules_speak_turkish():
    with pytest.raises(ValidationError) as refusal:
        validate_password("12345678")
    assert all("parola" in message for message in refusal.value.messages)


@pytest.mark.django_db
def test_an_email_goes_in_the_language_of_its_senders_page(client, settings, run_jobs, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    client.post("/account/password/reset/?lang=tr", {"email": make_user("viewer").email})
    with translation.override("en"):
        run_jobs()
    assert mailoutbox[0].subject == "GEO-1000 için yeni bir parola belirleyin"
    assert "parolanızın sıfırlanması istendi" in mailoutbox[0].body


def test_the_card_command_writes_a_turkish_page(tmp_path):
    command = ["card", str(STUDY), "--language", "TR"]
    assert "Add --html" in CliRunner().invoke(main, command).output

    with translation.override("en"):
        CliRunner().invoke(main, [*command, "--html", str(tmp_path / "card.html")])
    page = (tmp_path / "card.html").read_text("utf-8")
    assert '<html lang="tr">' in page
    assert "Dil tabanı" in page


def test_an_alarms_email_goes_in_each_readers_language(frozen, settings, run_jobs, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    switching, signing_in = (make_member(frozen, "reviewer", name) for name in ("a", "b"))
    client = Client()
    client.force_login(switching)
    client.get("/?lang=tr")
    credentials = {"login": signing_in.email, "password": PASSWORD}
    Client().post("/account/login/", credentials, headers={"Accept-Language": "tr"})
    seen(frozen)
    run_jobs()

    messages = {message.to[0].partition("@")[0]: message for message in mailoutbox}
    assert messages["lead"].subject == "A Critical alarm needs a review"
    assert "United States, English" in messages["lead"].body
    assert messages["a"].subject == messages["b"].subject != messages["lead"].subject
    assert "Amerika Birleşik Devletleri, İngilizce" in messages["a"].body
