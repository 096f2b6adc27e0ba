"""Where a bundle's checks are not those that its sealed secrets draw."""

from collections.abc import Iterator, Mapping

import polars as pl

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
