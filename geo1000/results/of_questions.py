"""A question audit's results: one wave's, about one entity."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl
from django.db.models import Count
from django.http import Http404

from geo1000.cards.questions.boards import Board, boards
from geo1000.cards.questions.headline import board_headline
from geo1000.results import parts, question_tables
from geo1000.results.reading import Results, Table, known
from languages.findings.fixes import fixes_by_wave
from languages.findings.reading import worst_findings
from panels.audits.models import Entity
from panels.method.figures.mistakes import LABEL_COUNTS, model_figures
from panels.method.questions.figures import parts_by
from panels.method.questions.shapes import Figure
from panels.method.study import Thresholds
from panels.method.vocabulary import SCORED
from panels.tables.spelling import as_name

MOST_WAVE_LINKS = 12
IN_A_BOARD = ("product", "language", "question")


class QuestionResults(Results):
    templates = "results/questions/"

    @cached_property
    def entities(self) -> list[Board]:
        """With their bare scores, the client first."""
        return boards(self.outline) if self.outline else []

    @cached_property
    def latest(self) -> Board | None:
        """The chosen entity's latest wave, with its bare scores."""
        by_name = {one.entity: one for one in self.entities}
        name = by_name and known(self.place.entity, by_name)
        return by_name[name] if name else next(iter(self.entities), None)

    @cached_property
    def board(self) -> Board | None:
        """By default of the last wave that has a score, since one that has just opened has none."""
        if not (latest := self.latest):
            return None
        wave = known(self.place.wave, latest.history) or (latest.last_scored or latest).wave
        waves = {n: one for n, one in self.outline["waves"].items() if int(n) <= wave}
        card = self.outline | {"waves": waves}
        board = Board(card, latest.entity, wave, self.link_to("results:answers"))
        for shown in filter(None, [board.last_scored, board]):
            if not (kept := self.read(parts.BOARD, shown.wave, shown.entity)):
                raise Http404
            waves[str(shown.wave)] = {shown.entity: kept["products"]}
            card["criteria"] = kept["criteria"]
        return self._with_opened_labels(replace(board))

    @property
    def shown(self) -> Board:
        assert self.board
        return self.board

    @property
    def exist(self) -> bool:
        products = self.board.products.values() if self.board else ()
        found = any(one["counts"]["judged"] or one["model"] for one in products)
        return found or bool(self.latest and len(self.latest.history) > 1)

    @cached_property
    def headline(self) -> list[str]:
        return board_headline(self.board) if self.board else []

    @property
    def scope(self) -> dict[str, Any]:
        return {"wave": self.board.wave, "entity": self.board.entity} if self.board else {}

    @cached_property
    def nearby_waves(self) -> list[int]:
        waves = list(self.latest.history) if self.latest else []
        nearest = sorted(waves, key=lambda wave: abs(wave - self.shown.wave))
        return sorted(nearest[:MOST_WAVE_LINKS])

    @cached_property
    def entity(self) -> Entity | None:
        """None in a loaded study."""
        return self.named(self.audit.entities.all()).get(self.shown.entity)

    @cached_property
    def with_fixes(self) -> Board:
        fixes = fixes_by_wave(self.audit, self.entity) if self.entity else {}
        return replace(self.shown, fixes=fixes)

    @cached_property
    def findings(self) -> list[Any]:
        """As they stood after the wave that the reader chose, or else as they stand now."""
        if not (self.entity and self.latest):
            return []
        until = None if self.place.wave == self.latest.wave else self.place.wave
        return worst_findings(self.sight, self.entity, until=until)

    @cached_property
    def language(self) -> str:
        return str(known(self.place.language, self.outline["languages"]))

    @cached_property
    def by_question(self) -> Board:
        """With the `questions` and `topics` of the chosen language, or of all that are judged."""
        board = self.shown
        topics = {key: one["topic"] for key, one in board.card["questions"].items() if one["topic"]}
        topic = pl.col("question").replace_strict(topics, default=None, return_dtype=pl.String)
        cells = self.cells.with_columns(topic=topic)
        products: dict[str, Any] = {
            name: {**one, "questions": {}, "topics": {}} for name, one in board.products.items()
        }
        for column, part in (("question", "questions"), ("topic", "topics")):
            for (name, key), figure in self.figures(cells.drop_nulls(column), column).items():
                products[name][part][key] = figure
        card: Any = {**board.card, "waves": {str(board.wave): {board.entity: products}}}
        link = self.link_to("results:answers", language=self.language)
        return replace(board, card=card, link=link)

    @cached_property
    def cells(self) -> pl.DataFrame:
        board = self.shown
        if not (file := self.audit.study_source.part(parts.CELLS, board.wave, board.entity)):
            raise Http404
        cells = pl.read_ipc(file)
        if not (labels := self._opened_labels(board, *IN_A_BOARD)).is_empty():
            cells = cells.drop(LABEL_COUNTS, strict=False)
            cells = cells.join(labels, IN_A_BOARD, "left", maintain_order="left").fill_null(0)
        return cells.filter(pl.col("language") == self.language if self.language else "judged")

    def figures(self, cells: pl.DataFrame, *by: str) -> dict[tuple[str, ...], Figure]:
        """By product, and then by these columns."""
        thresholds = Thresholds(**self.outline["thresholds"])
        judged = not self.language or self.outline["languages"][self.language]["judged"]
        found = parts_by(cells, ("product", *by), thresholds) if cells.height else {}
        return {key: part.figure(thresholds, judged=judged) for key, part in found.items()}

    def table(self, name: str) -> Table:
        if not self.board:
            return question_tables.COLUMNS, []
        if name == "questions":
            return question_tables.table(name, self.by_question, self.language)
        return question_tables.table(name, self.with_fixes if name == "trend" else self.board)

    @staticmethod
    def named(records: Iterable[Any]) -> dict[str, Any]:
        """As the card spells their names."""
        return {as_name(one.name): one for one in records}

    def _with_opened_labels(self, board: Board) -> Board:
        labels = self._opened_labels(board, "product", "language")
        judged = [tag for tag, one in board.card["languages"].items() if one["judged"]]
        for name, product in board.products.items() if labels.height else ():
            own = labels.filter(product=name)
            whole = own.filter(pl.col("language").is_in(judged)).select(*LABEL_COUNTS).sum()
            product["model"] = model_figures(whole.row(0, named=True))
            for counts in own.iter_rows(named=True):
                product["languages"][counts["language"]]["model"] = model_figures(counts)
        return board

    def _opened_labels(self, board: Board, *by: str) -> pl.DataFrame:
        """Until a wave's checks are done, its labels are in no figure, but some may read them."""
        if board.wave not in dict(self.sight.opened):
            return pl.DataFrame()
        names = {"product": "product__name", "language": "language", "question": "prompt__name"}
        labels = self.sight.labels.filter(
            outcome__in=SCORED,
            observation__product__in=self.audit.products.all(),
            observation__wave=board.wave,
            observation__entity=self.named(self.audit.entities.all()).get(board.entity),
        )
        found = labels.values_list(*(f"observation__{names[one]}" for one in by), "outcome")
        rows = [
            dict.fromkeys(LABEL_COUNTS, 0)
            | dict(zip(by, map(as_name, place), strict=True))
            | {f"labelled_{outcome}": number}
            for *place, outcome, number in found.annotate(Count("pk"))
        ]
        return pl.DataFrame(rows).group_by(by).sum() if rows else pl.DataFrame()
