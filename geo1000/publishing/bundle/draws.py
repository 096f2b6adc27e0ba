"""Where a bundle's checks are not those that its secrets draw, or its labels' model not frozen."""

from collections.abc import Iterator, Mapping

import polars as pl

from geo1000.publishing.bundle.sealed_texts import Design
from panels.method.card_format import Difference, differences
from panels.method.draws.checks import digest_of, draw_checks
from panels.method.figures.conduct import read_conduct
from panels.method.study import Study


def misdrawn_waves(study: Study, sealed: Mapping[int, str]) -> Iterator[int]:
    """`sealed` has the digest that the ledger took of each wave's secret before its first label."""
    conduct = read_conduct(study)
    secrets = {draw.wave: draw.secret for draw in (conduct and conduct.draws) or ()}
    if "check_chance" not in study.observations:
        return
    sampled = study.observations.filter(pl.col("check_chance") < 1)
    for (wave,), rows in sampled.group_by("wave", maintain_order=True):
        secret, lots = (
            secrets.get(wave, ""),
            rows.select("id", "check_chance", "checked").sort("id"),
        )
        if digest_of(secret) != sealed.get(wave) or not draw_checks(lots, secret).equals(lots):
            yield wave


def unfrozen_judge_models(study: Study, design: Design) -> Iterator[Difference]:
    """The record must name, for each wave with labels, the model and instructions of its design."""
    if "model_outcome" not in study.observations:
        return
    conduct, settings = read_conduct(study), design["audit"]
    named = [(wave, one) for one in (conduct and conduct.judge_models) or () for wave in one.waves]
    choices = [row for row in design.get("model", ()) if row["product"] is None]
    labelled = study.observations.drop_nulls("model_outcome")["wave"].unique()
    for wave in labelled.sort():
        held = [[row["provider"], row["model"]] for row in choices if row["from_wave"] <= wave]
        model = held[-1] if held else ["", settings["label_model"]]
        found = [[one.provider, one.model, one.instructions] for at, one in named if at == wave]
        place, frozen = f"judge_models.{wave}", [[*model, settings["label_instructions"]]]
        yield from differences({place: found}, {place: frozen})
