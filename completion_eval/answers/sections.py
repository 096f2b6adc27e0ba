"""A report on answers, in words and tables."""

from collections.abc import Iterator, Mapping

from completion_eval.answers.vocabulary import Finisher
from completion_eval.wording import Cell, Figure, Section, Wording
from panels.tables.faults import N_

COUNTS = {"correct": N_("Correct"), "wrong": N_("Wrong"), "unanswered": N_("Unanswered")}
SHARES = {
    "coverage": N_("Coverage"),
    "conditional_accuracy": N_("Accuracy when it answers"),
    "correct_completion": N_("Correct completion"),
}
CONDITIONS = {
    "min_coverage": N_("Coverage of at least %(limit)s"),
    "max_wrong": N_("At most %(limit)s wrong"),
    "max_critical": N_("At most %(limit)s Critical"),
}
MET = {True: N_("Met"), False: N_("Not met"), None: N_("Cannot tell")}
ACCEPTED = {True: N_("Accepted"), False: N_("Not accepted"), None: N_("Cannot tell")}
TONES = {True: "good", False: "alert", None: "caution"}
SETTING = N_("Setting")

Settings = Mapping[str, Figure]


def sentence(name: str, figures: Figure, say: Wording) -> str:
    """Accuracy is never told without the coverage that it was reached at."""
    coverage, accuracy = figures["coverage"], figures["conditional_accuracy"]
    if not coverage["denominator"]:
        return say(N_("%(name)s had no question that it should answer."), name=name)
    if not coverage["numerator"]:
        text = N_(
            "%(name)s answered 0 of %(total)s, so its accuracy is not computable: no answers."
        )
        return say(text, name=name, total=coverage["denominator"])
    counts = {
        "name": name,
        "answered": coverage["numerator"],
        "total": coverage["denominator"],
        "correct": accuracy["numerator"],
    }
    if accuracy["value"] is None:
        text = N_(
            "%(name)s answered %(answered)s of %(total)s and was right on %(correct)s of those."
        )
        return say(text, **counts)
    return say(
        N_(
            "%(name)s answered %(answered)s of %(total)s (%(coverage)s) and was right on "
            "%(correct)s of those (%(accuracy)s), so it completed %(completion)s "
            "of the questions correctly."
        ),
        **counts,
        coverage=say.percent(coverage["value"]),
        accuracy=say.percent(accuracy["value"]),
        completion=say.percent(figures["correct_completion"]["value"]),
    )


def limits(rule: Figure, say: Wording) -> dict[str, str]:
    """Each condition that the rule sets, in words."""
    return {
        name: say(text, limit=_limit(name, rule[name], say))
        for name, text in CONDITIONS.items()
        if rule.get(name) is not None
    }


def sections(report: Figure, say: Wording) -> list[Section]:
    settings = report["settings"]
    labels = {name: say(label) for name, label in (COUNTS | SHARES).items()}
    every = [
        Section(
            say(N_("Coverage and accuracy")),
            [sentence(name, figures, say) for name, figures in settings.items()]
            + say.cautions(report["cautions"]),
            [say(SETTING), *labels.values()],
            [[Cell(name), *_cells(figures, say)] for name, figures in settings.items()],
        ),
        _verdicts(report, say),
        _refusals(settings, say),
        _finishers(settings, say),
        _thresholds(settings, say),
        *(say.comparison(pair, labels, in_points=True) for pair in report["comparisons"]),
        *_breakdowns(settings, list(labels.values()), say),
    ]
    return [section for section in every if section.rows]


def _cells(figures: Figure, say: Wording) -> list[Cell]:
    return [
        *(Cell(say.count(figures[name])) for name in COUNTS),
        say.share(figures["coverage"]),
        say.share(figures["conditional_accuracy"], N_("not computable: no answers")),
        say.share(figures["correct_completion"]),
    ]


def _limit(condition: str, limit: float, say: Wording) -> str:
    if condition == "min_coverage":
        return say(N_("%(number)s%%"), number=say.exact(round(limit * 100, 9)))
    return say.count(int(limit))


def _actual(condition: str, figures: Figure, say: Wording) -> str:
    """As counts, since a rounded share can seem to reach a limit that it misses."""
    if condition == "min_coverage":
        return say.counts(figures["coverage"]["numerator"], figures["coverage"]["denominator"])
    actual = figures["conditions"][condition]["actual"]
    return say(N_("not recorded")) if actual is None else say.count(actual)


def _verdicts(report: Figure, say: Wording) -> Section:
    conditions = limits(report["rule"], say)
    verdicts = {"accepted": N_("Verdict")} if conditions else {}
    if report.get("rule_changed") and limits(report["first_rule"], say):
        verdicts["accepted_by_first_rule"] = N_("Verdict before the rule was changed")
    rows = [
        [
            Cell(name),
            *(Cell(say(ACCEPTED[figures[key]]), tone=TONES[figures[key]]) for key in verdicts),
            *(
                Cell(say(MET[verdict["met"]]), _actual(condition, figures, say))
                for condition, verdict in figures["conditions"].items()
            ),
        ]
        for name, figures in report["settings"].items()
        if verdicts
    ]
    header = [say(SETTING), *map(say, verdicts.values()), *conditions.values()]
    return Section(say(N_("Acceptance")), (), header, rows)


def _refusals(settings: Settings, say: Wording) -> Section:
    return Section(
        say(N_("Questions that should be refused")),
        [say(N_("These questions enter no other figure."))],
        [say(SETTING), say(N_("Refused"))],
        [
            [Cell(name), say.share(figures["rightly_refused"])]
            for name, figures in settings.items()
            if figures["rightly_refused"]
        ],
    )


def _finishers(settings: Settings, say: Wording) -> Section:
    return Section(
        say(N_("Who finished the work")),
        [say(N_("Work that a person finished does not count as the assistant's answer."))],
        [say(SETTING), *(say(who.label) for who in Finisher), say(N_("Not recorded"))],
        [
            [Cell(name), *(Cell(say.count(count)) for count in figures["completed_by"].values())]
            for name, figures in settings.items()
            if figures["completed_by"]
        ],
    )


def _thresholds(settings: Settings, say: Wording) -> Section:
    rows = []
    for name, figures in settings.items():
        if not (curve := figures["risk_coverage"]):
            continue
        reach = say(N_("up to %(share)s coverage"), share=say.percent(figures["coverage"]["value"]))
        if best := curve["best"]:
            threshold = Cell(
                say.exact(best["threshold"]),
                say(
                    N_("%(answered)s answered (%(share)s), %(wrong)s wrong"),
                    share=say.percent(best["coverage"]),
                    **best,
                ),
            )
        else:
            threshold = Cell(
                say(N_("None meets the rule") if figures["conditions"] else N_("No rule"))
            )
        rows.append([Cell(name), Cell(say.number(curve["area"]), reach), threshold])
    note = N_(
        "Risk is the share of answers that are wrong, so a smaller area is better. "
        "The best threshold was chosen on these same questions: confirm it on new ones."
    )
    header = [SETTING, N_("Area under the curve"), N_("Best confidence threshold")]
    return Section(
        say(N_("Risk and coverage")), [say(note)], list(map(say, header)), rows, "curves"
    )


def _breakdowns(settings: Settings, labels: list[str], say: Wording) -> Iterator[Section]:
    for column, title in (("language", N_("Language")), ("country", N_("Country"))):
        rows = [
            [
                Cell(say.group(column, code), *([name] if len(settings) > 1 else [])),
                *_cells(group, say),
            ]
            for name, figures in settings.items()
            for code, group in figures["by"].get(column, {}).items()
        ]
        rows.sort(key=lambda row: row[0].text)
        header = [say(title), *labels]
        yield Section(say.breakdown(column), (), header, rows, "breakdown")
