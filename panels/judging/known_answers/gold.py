"""When a judge's next item is a gold one. Nothing that the judge can see says so."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import timedelta
from functools import cached_property
from random import SystemRandom
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from panels.audits.models import Membership, Role
from panels.core.models import User
from panels.judging.judges import Remit
from panels.judging.known_answers.stand_ins import as_item, with_known
from panels.judging.models import Declaration, HandBack, Item, Rating
from panels.judging.models.known_answers import KnownAnswer, Trial, Use
from panels.judging.verdicts import Stage
from panels.method.judge_quality import gold_spacing
from panels.method.vocabulary import Outcome

Place = tuple[int, str]  # an audit and one of its languages
READ_THE_ITEMS = (Role.LEAD, Role.REVIEWER)
READ_SETTLED_ANSWERS = (Role.AUDITOR, Role.VIEWER)


class Gold:
    """One judge's gold items across their audits. Where none has any, it asks no query.

    Which turns are gold is fixed in advance by the site's secret key. So the count of waiting
    answers can include them, and falls by one whichever kind was rated.
    """

    def __init__(self, judge: User, remit: Remit) -> None:
        self.judge, self.remit = judge, remit
        self.places, self.audits = remit

    def held(self, lease: timedelta) -> Item | None:
        """The one that they have open."""
        if not self._open:
            return None
        still_open = Trial.objects.filter(pk=self._open[0][0], leased_until__isnull=False)
        still_open.update(leased_until=timezone.now() + lease)
        return next(map(as_item, with_known(still_open)), None)

    def lease_if_due(self, place: Place, lease: timedelta) -> Item | None:
        if not (
            place in self._unmet and self._is_gold(place, self._turns[place], self._met[place])
        ):
            return None
        with transaction.atomic():
            # A double click must not open two.
            Declaration.objects.select_for_update(no_key=True).get(audit=place[0], judge=self.judge)
            now = Gold(self.judge, self.remit)
            if not now._open and place in now._unmet:
                known = now._choose(place)
                Trial.objects.create(known_id=known, judge=self.judge, leased_until=timezone.now())
            return Gold(self.judge, self.remit).held(lease)

    @property
    def is_spent(self) -> bool:
        return not (self._unmet or self._open)

    def among(self, waiting: Mapping[Place, int]) -> int:
        """How many the judge would meet on the way through these real answers."""
        total, opened = 0, Counter(place for _key, place in self._open)
        for place in {*self._unmet, *opened}:
            gold = opened[place]
            real, turn = waiting.get(place, 0), self._turns[place] + gold
            most = gold + len(self._unmet.get(place, ()))
            while real and gold < most:
                is_gold = self._is_gold(place, turn, self._met[place] + gold)
                real, gold, turn = real - (not is_gold), gold + is_gold, turn + 1
            total += gold
        return total

    def _is_gold(self, place: Place, turn: int, met: int) -> bool:
        """One turn in each run of so many, at a place of its own."""
        spacing = gold_spacing(met)
        run, within = divmod(turn, spacing)
        lot = salted_hmac("gold", f"{self.judge.pk} {place} {run}", algorithm="sha256").digest()
        return within == int.from_bytes(lot) % spacing

    def _choose(self, place: Place) -> int:
        """Passes and others take turns, since only the others show up a judge who passes all."""
        passes = self._met[place] % 2 == 1
        unmet = self._unmet[place]
        fitting = [key for key, outcome in unmet.items() if (outcome == Outcome.PASS) == passes]
        return SystemRandom().choice(fitting or list(unmet))

    @cached_property
    def _trials(self) -> list[tuple[UUID, Place, bool]]:
        if not self.audits:
            return []
        own = Trial.objects.filter(judge=self.judge, round=None, known__audit__in=self.audits)
        rows = own.values_list("pk", "known__audit", "known__language", "leased_until")
        return [(key, (audit, tag), bool(until)) for key, audit, tag, until in rows]

    @cached_property
    def _open(self) -> list[tuple[UUID, Place]]:
        return [(key, at) for key, at, is_open in self._trials if is_open and at in self.places]

    @cached_property
    def _met(self) -> Counter[Place]:
        return Counter(place for _key, place, is_open in self._trials if not is_open)

    @cached_property
    def _turns(self) -> Counter[Place]:
        """How many items of either kind the judge has rated or handed back."""
        own = {"judge": self.judge, "observation__audit__in": self.audits}
        rated = Rating.objects.filter(**own, replaces=None, stage__in=[Stage.FIRST, Stage.THIRD])
        turns = self._met.copy()
        for done in (rated, HandBack.objects.filter(**own)):
            counts = done.values_list("observation__audit", "observation__language")
            turns.update({(audit, tag): n for audit, tag, n in counts.annotate(Count("pk"))})
        return turns

    @cached_property
    def _unmet(self) -> dict[Place, dict[int, str]]:
        """The right outcomes by key. None is one that this judge could know or look up."""
        if not self.audits:
            return {}
        judge, source = self.judge, OuterRef("source")
        roles = Membership.history.filter(user=judge, audit=OuterRef("audit"))
        knows_source = (
            Exists(roles.filter(role__in=READ_SETTLED_ANSWERS))
            | Exists(Item.objects.filter(judge=judge, observation=source))
            | Exists(HandBack.objects.filter(judge=judge, observation=source))
            | Exists(Rating.objects.by(judge).filter(observation=source))
        )
        unmet = KnownAnswer.objects.in_use().filter(
            ~Exists(roles.filter(role__in=READ_THE_ITEMS)),
            ~Exists(Trial.objects.filter(judge=judge, known=OuterRef("pk"))),
            Q(source=None) | ~knows_source,
            use=Use.GOLD,
            audit__in=self.audits,
        )
        found: dict[Place, dict[int, str]] = defaultdict(dict)
        for key, audit, tag, outcome in unmet.values_list("pk", "audit", "language", "outcome"):
            if (audit, tag) in self.places:
                found[audit, tag][key] = outcome
        return dict(found)
