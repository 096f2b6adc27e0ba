"""What a question audit finds, in sentences that are true whichever figures are missing."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from geo1000.cards import words
from geo1000.cards.numbers import apart, points, whole_points
from geo1000.cards.questions.boards import Board, boards
from geo1000.cards.questions.changes import largest_change
from geo1000.cards.questions.languages import widest_gap
from geo1000.cards.questions.league import standings
from panels.method.questions.shapes import QuestionCard
from panels.method.vocabulary import Obstacle


def headline(card: QuestionCard) -> list[str]:
    if found := boards(card):
        return board_headline(found[0])
    if card["counts"]["labels_only"]:
        return [_("No judge reads these languages, so there is no score.")]
    return [_("No answer has been collected, so there is no score.")]


def subject(card: QuestionCard) -> str:
    if not (found := boards(card)):
        return _("How accurately do AI products answer these questions?")
    products = list(found[0].products)
    if len(products) == 1:
        question = _(
            "How accurately does <bdi>%(product)s</bdi> answer questions about "
            "<bdi>%(entity)s</bdi>?"
        )
    else:
        question = _(
            "How accurately do <bdi>%(number)s AI products</bdi> answer questions about "
            "<bdi>%(entity)s</bdi>?"
        )
    return words.marked_up(
        question, product=products[0], number=len(products), entity=found[0].entity
    )


def board_headline(board: Board) -> list[str]:
    """The main finding first, then whatever must be read with it."""
    if not board.scores:
        return [_no_score(board), *_earlier(board)]
    first, *rest = _league(board)
    if unscored := [name for name in board.products if name not in board.scores]:
        left_out = ngettext("%(names)s has no score.", "%(names)s have no score.", len(unscored))
        rest.append(left_out % {"names": words.listed(unscored)})
    return list(filter(None, [first, " ".join(rest), largest_change(board) or widest_gap(board)]))


def _no_score(board: Board) -> str:
    reasons = {one["withheld"] for one in board.products.values()}
    if Obstacle.TOO_FEW_CHECKS in reasons:
        return _("No score: people have checked too few answers.")
    if Obstacle.TOO_MANY_UNKNOWN in reasons:
        return _("No score: too many answers lack a verdict.")
    if any(map(board.repeats_itself, board.products)):
        return _(
            "No score: repeats with identical text count as one answer. "
            "Ask more questions, or turn off any cache."
        )
    return _("Too few judged answers for a score.")


def _earlier(board: Board) -> list[str]:
    if not board.last_scored:
        return []
    sentence = _("Wave %(wave)s is the last with a score. %(finding)s")
    return [sentence % {"wave": board.last_scored.wave, "finding": _league(board.last_scored)[0]}]


def _league(board: Board) -> list[str]:
    values = [score["value"] for score in board.scores.values()]
    top, *others = found = standings(board)
    if not others:
        alone = _("%(product)s scores %(score)s out of 100.")
        return [alone % {"product": top.product, "score": whole_points(values[0])}]
    span = {"low": apart(values[-1], values[0]), "high": apart(values[0], values[-1])}
    if not any(one.behind for one in found):
        if points(values[0]) == points(values[-1]):
            scores = _("Each scores %(high)s out of 100.")
        else:
            scores = _(
                "Scores run from %(low)s to %(high)s out of 100, "
                "but the differences may be due to chance."
            )
        return [_("No product is shown to be ahead."), scores % span]
    if top.level:
        contenders = [one.product for one in found if not one.behind]
        return [_("Scores run from %(low)s to %(high)s out of 100.") % span, _open_lead(contenders)]
    lead = (
        _("%(product)s is ahead on these questions.")
        if top.ahead_here
        else _("%(product)s is ahead.")
    )
    return [
        lead % {"product": top.product},
        _("It scores %(score)s out of 100, and the next product %(next)s.")
        % {"score": apart(values[0], values[1]), "next": apart(values[1], values[0])},
    ]


def _open_lead(contenders: list[str]) -> str:
    """One contender may be too close to call with a product that another is ahead of."""
    if len(contenders) == 1:
        return _("No product is shown to be ahead of all the others.")
    return _("First place is too close to call between %(names)s.") % {
        "names": words.listed(contenders)
    }


def entity_finding(shown: list[Board]) -> str:
    values = [score["value"] for board in shown for score in board.scores.values()]
    if len(values) < 2:
        return _("There are too few scores to set side by side.")
    low, high = min(values), max(values)
    finding = _("Over %(number)s entities, scores run from %(low)s to %(high)s.")
    return finding % {"number": len(shown), "low": apart(low, high), "high": apart(high, low)}
