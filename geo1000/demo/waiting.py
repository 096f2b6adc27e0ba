"""Work for each role in the wave that stays open."""

from itertools import cycle, islice

from geo1000.demo import script
from geo1000.demo.answers import Answers
from panels.fieldwork.holds import free
from panels.fieldwork.keys import entry_key
from panels.fieldwork.models import Slot
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.private_links import invite
from panels.fieldwork.slots import replace_for_non_response
from panels.fieldwork.tags import set_tags
from panels.fieldwork.validity import check_validity
from panels.fieldwork.vendors import claim_slot, make_entry_links
from panels.method.vocabulary import Invalidity, Outcome, Panel

OUTCOMES = (Outcome.PASS, Outcome.ISSUE, Outcome.PASS, Outcome.NO_ANSWER, Outcome.PASS)


def leave_work(answers: Answers, wave: int) -> None:
    audit, team, size = answers.audit, answers.team, answers.size
    slots = audit.slots.filter(wave__number=wave).order_by("number")

    def next_slot(**cell: str) -> Slot:
        return free(slots.filter(**cell)).earliest("number")

    # For the reviewer: a new Critical alarm, and a request to remove an answer after its verdict.
    watched = next_slot(country=script.SMALL_COUNTRY, language=script.FALLBACK)
    set_tags(answers.record(watched, Outcome.CRITICAL), ["bank claim"], actor=team.auditor)
    doubted = answers.record(next_slot(language=script.FALLBACK), Outcome.ISSUE)
    answers.judge()
    note = "The screenshot shows that the answer was generated a second time."
    check_validity(doubted, Invalidity.NOT_FIRST_OUTPUT, note=note, actor=team.auditor)

    # For the judges, an answer in each language. Participants' captures wait for the auditor too.
    tags = [script.SOURCE_AT_FAULT, *size.languages]
    for number, (tag, outcome) in enumerate(zip(tags, cycle(OUTCOMES))):
        capture = answers.submit if number < size.waiting else answers.record
        capture(next_slot(language=tag), outcome)

    # For the lead, each way of recruiting: a named person, a reserve and a vendor's arrival.
    surveyed = slots.filter(panel=Panel.POPULATION, language=script.FALLBACK)
    invited, silent, recruited = islice(free(surveyed), 3)
    name_people(invited, [Person(contact="demo-participant@example.org")], actor=team.lead)
    invite(audit, slots.filter(pk=silent.pk), actor=team.lead)
    replace_for_non_response(silent, 0, actor=team.lead)
    make_entry_links(audit, slots.filter(pk=recruited.pk), actor=team.lead)
    claim_slot(entry_key(audit.entry_links.get()), "synthetic-recruit", "Synthetic device")
