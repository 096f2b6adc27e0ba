"""Made-up answers and their ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import count
from random import Random
from typing import Any

from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image, ImageDraw

from geo1000.demo import script
from geo1000.demo.design import RESPONSE
from geo1000.demo.importing import import_rows
from geo1000.demo.script import ENTITY, VOICES, Size
from geo1000.demo.team import Team
from panels.audits.models import Audit
from panels.fieldwork import participation
from panels.fieldwork.capture import Capture, record_observation
from panels.fieldwork.keys import private_key
from panels.fieldwork.models import Observation, Slot
from panels.fieldwork.private_links import invite
from panels.judging.queue import next_item
from panels.judging.ratings import Assessment, rate
from panels.judging.verdicts import FAULTY, Stage
from panels.method.vocabulary import Drift, ErrorKind, Outcome, Panel
from panels.observations.imports.observations import ObservationImport
from panels.observations.imports.ratings import RatingImport

MODEL = "fictional-1"
OLD_PAGE = "https://example.org/ur/bicycles"
DECLINING = 0.15  # of the answers that do not pass
DISPUTED = 0.03
AT_FAULT = (script.PRODUCT_AT_FAULT, script.PROMPT_AT_FAULT, script.SOURCE_AT_FAULT)


class Answers:
    """Plays the participants, the auditor and the judges of one audit."""

    def __init__(self, audit: Audit, team: Team, size: Size) -> None:
        self.audit, self.team, self.size = audit, team, size
        self.random = Random(script.SEED)  # noqa: S311
        self.numbers = count(1)
        self.intended: dict[str, Outcome] = {}  # by the observation's id

    def import_wave(self, wave: int) -> None:
        """Most of a wave, as a survey tool would deliver it."""
        slots = self.audit.slots.filter(wave__number=wave, state=Slot.State.OPEN)
        by_language = defaultdict(list)
        for slot in slots.order_by("number"):
            if slot.panel == Panel.SENTINEL or self.random.random() < RESPONSE:
                by_language[slot.language].append(slot)
        rows = [
            self._row(wave, slot, outcome)
            for tag, answered in by_language.items()
            for slot, outcome in zip(answered, self._outcomes(tag, answered), strict=True)
        ]
        lead, slug = self.team.lead, self.audit.slug
        import_rows(ObservationImport, f"wave-{wave}-answers", rows, actor=lead, slug=slug)
        ratings = list(self._ratings(rows))
        import_rows(RatingImport, f"wave-{wave}-ratings", ratings, actor=lead, slug=slug)
        self.judge()

    def record(self, slot: Slot, outcome: Outcome) -> Observation:
        capture = self._capture(slot, outcome)
        receipt = record_observation(self.audit, slot.number, capture, actor=self.team.auditor)
        self.intended[receipt.observation.code] = outcome
        return receipt.observation

    def submit(self, slot: Slot, outcome: Outcome) -> Observation:
        """Through a participant's link, so that the capture waits for an auditor's check."""
        invite(self.audit, self.audit.slots.filter(pk=slot.pk), actor=self.team.lead)
        key = private_key(slot.assignments.get(rank=0))
        participation.give_consent(key)
        observation = participation.submit(key, self._capture(slot, outcome)).observation
        self.intended[observation.code] = outcome
        return observation

    def judge(self) -> None:
        """Both judges empty their queues."""
        facts = dict(self.audit.referencefact_set.values_list("statement", "pk"))
        cited = {Outcome.ISSUE: facts[script.MAKES], Outcome.CRITICAL: facts[script.NO_BANK]}
        for judge in self.team.judges:
            while item := next_item(actor=judge):
                outcome, tag = self.intended[item.observation.code], item.observation.language
                claim = VOICES[tag].says(outcome) if outcome in FAULTY else ""
                error = _error(tag, outcome)
                assessment = Assessment(
                    outcome, Drift.MATCHED, error, fact=cited.get(outcome), claim=claim
                )
                rate(item.pk, assessment, actor=judge)

    def _outcomes(self, tag: str, slots: Sequence[Slot]) -> list[Outcome]:
        """Exact shares in a random order, so that the story holds at any size."""
        voice = VOICES[tag]
        failing = round(len(slots) * (1 - voice.passing))
        critical = min(voice.critical, failing // 2)
        declined = int(failing * DECLINING)
        counts = {
            Outcome.PASS: len(slots) - failing,
            Outcome.CRITICAL: critical,
            Outcome.NO_ANSWER: declined,
            Outcome.ISSUE: failing - critical - declined,
        }
        return self.random.sample(list(counts), len(slots), counts=list(counts.values()))

    def _row(self, wave: int, slot: Slot, outcome: Outcome) -> dict[str, Any]:
        code = f"panel-{slot.number:05}"
        self.intended[code] = outcome
        return {
            "id": code,
            "wave": wave,
            "panel": slot.panel,
            "country": slot.country,
            "language": slot.language,
            "outcome": "",
            "observed_at": timezone.now().isoformat(),
            "prompt": VOICES[slot.language].prompt.format(ENTITY),
            "answer": self._text(slot.language, outcome),
            "links": " ".join(_links(slot.language, outcome)),
            "model_label": MODEL,
        }

    def _ratings(self, rows: Sequence[dict[str, Any]]) -> Iterator[dict[str, str]]:
        """Two raters, and a third where they differ. Some faults are left to the site's judges."""
        left: Counter[tuple[str, Outcome]] = Counter()
        for row in rows:
            tag, outcome = row["language"], self.intended[row["id"]]
            if tag in AT_FAULT and outcome in FAULTY and left[tag, outcome] < self.size.queued:
                left[tag, outcome] += 1
                continue
            marks = [(outcome, Stage.FIRST)] * 2
            if self.random.random() < DISPUTED:
                other = Outcome.ISSUE if outcome == Outcome.PASS else Outcome.PASS
                marks[1:] = [(other, Stage.FIRST), (outcome, Stage.THIRD)]
            for number, (given, stage) in enumerate(marks, 1):
                yield {
                    "observation": row["id"],
                    "judge": f"synthetic-{number}",
                    "outcome": given,
                    "error": _error(tag, given),
                    "drift": Drift.MATCHED,
                    "stage": stage,
                }

    def _capture(self, slot: Slot, outcome: Outcome) -> Capture:
        return Capture(
            answer=self._text(slot.language, outcome),
            links=_links(slot.language, outcome),
            screenshots=[_screenshot(slot)],
            model_label=MODEL,
            asker=Observation.Asker.PARTICIPANT,
        )

    def _text(self, tag: str, outcome: Outcome) -> str:
        # The number keeps equal sentences from being flagged as reused text.
        return f"{VOICES[tag].says(outcome)}\n\n[synthetic {next(self.numbers)}]"


def _error(tag: str, outcome: Outcome) -> str:
    return {Outcome.ISSUE: VOICES[tag].error, Outcome.CRITICAL: ErrorKind.IDENTITY}.get(outcome, "")


def _links(tag: str, outcome: Outcome) -> list[str]:
    return [OLD_PAGE] if (tag, outcome) == (script.SOURCE_AT_FAULT, Outcome.ISSUE) else []


def _screenshot(slot: Slot) -> ContentFile[bytes]:
    image, content = Image.new("L", (360, 80), "whitesmoke"), BytesIO()
    ImageDraw.Draw(image).text((20, 28), f"Synthetic screenshot, slot {slot.number}", font_size=18)
    image.save(content, "PNG")
    return ContentFile(content.getvalue(), "screenshot.png")
