"""Method 2 as its manual states it, row by row. It is slow, and shares no code with the product."""

from collections import defaultdict
from math import hypot, sqrt
from statistics import NormalDist, fmean, variance
from types import SimpleNamespace

from scipy.special import betaincinv, stdtrit

SCORED = ("PASS", "ISSUE", "CRITICAL", "NO_ANSWER")


def cut(share):
    return min(1.0, max(0.0, float(share)))


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def settle(given):
    row = SimpleNamespace(**given)
    row.chance, row.side = row.check_chance, row.model_outcome == "PASS"
    if row.chance < 1 and (row.invalid or row.outcome == "ACCESS_FAILURE"):
        row.chance = row.chance if row.checked else 1
        row.outcome, row.invalid, row.checked = "UNKNOWN", None, True
    elif row.chance < 1 and not row.checked:
        row.outcome = row.model_outcome
    row.scored = row.outcome in SCORED and not row.invalid
    return row


def give_values(rows):
    for side, own in grouped(rows, lambda row: row.side).items():
        checks = [r.outcome == "PASS" for r in own if r.checked and r.chance < 1 and r.scored]
        guess = (sum(checks) + side) / (len(checks) + 1)
        for row in own:
            ys = [row.outcome == "PASS"] * 2 if row.scored else [0, 1]
            if row.chance < 1:
                ys = [guess + (y - guess) / row.chance * row.checked for y in ys]
            row.low, row.high = map(float, ys)
            row.value = row.low


def doubts(weighted):
    """`extra`, `miss_pass` and `miss_other`, from each scored row with its weight."""
    misses = (
        max((a * (1 / row.chance - 1) for row, a in weighted if row.side == side), default=0)
        for side in (True, False)
    )
    return sum(a**2 * (1 / row.chance - 1) for row, a in weighted), *misses


class Figure(SimpleNamespace):
    def known(self, level):
        theta, n, z = self.value, self.beta_size, NormalDist().inv_cdf(1 - level / 2)
        low = betaincinv(n * theta, n * (1 - theta) + 1, level / 2) if theta > 1e-9 else 0
        high = betaincinv(n * theta + 1, n * (1 - theta), 1 - level / 2) if theta < 1 - 1e-9 else 1
        if self.v_star < (1 - 1e-9) * theta * (1 - theta) / self.size:
            low = max(low, theta - z * sqrt(self.v_star + (z * self.down) ** 2))
            high = min(high, theta + z * sqrt(self.v_star + (z * self.up) ** 2))
        return low, high

    def moves(self):
        return max(0, self.value - self.range[0]), max(0, self.range[1] - self.value)

    def interval(self, level=0.05):
        (low, high), (down, up) = self.known(level), self.moves()
        return cut(low - down), cut(high + up)

    def shown(self, thresholds):
        if self.size < thresholds.exploratory - 1e-9:
            return {"score": None, "unknown_range": None}
        score = {"value": self.value, "se": sqrt(self.v), **ends(self.interval())}
        wide = self.range[1] - self.range[0] > thresholds.max_unknown + 1e-9
        return {"score": None if wide else score, "unknown_range": ends(self.range)}


NO_FIGURE = Figure(size=0.0)


def ends(pair):
    return pair and {"low": float(pair[0]), "high": float(pair[1])}


def beta_size(size, theta, v, ratio):
    if v <= 1e-15 or not 1e-9 < theta < 1 - 1e-9 or ratio is None:
        return size
    return min(size, theta * (1 - theta) / v * ratio**2)


def of_people(strata):
    """Each stratum is a share and its groups; each group a population and its people's rows."""

    def weighed(counts):
        found = []
        for share, groups in strata:
            own = []
            for population, people in groups:
                people = [kept for rows in people if (kept := list(filter(counts, rows)))]
                own += [(population / len(people), rows) for rows in people]
            if own:
                found.append((share, [(w / sum(w for w, _ in own), rows) for w, rows in own]))
        return [(share / sum(share for share, _ in found), own) for share, own in found]

    def mean(found, name):
        return sum(
            s * w * fmean(vars(r)[name] for r in rows) for s, own in found for w, rows in own
        )

    if not (found := weighed(lambda row: row.scored)):
        return NO_FIGURE
    theta, v = mean(found, "value"), 0
    for share, own in found:
        n, centre = len(own), mean([(1, own)], "value")
        squares = sum((w * (fmean(r.value for r in rows) - centre)) ** 2 for w, rows in own)
        v += share**2 * max(squares * n / (n - 1) if n > 1 else 0, 0.25 / n if n < 10 else 0)
    people = [(share * w, rows) for share, own in found for w, rows in own]
    effective, heaviest = 1 / sum(w**2 for w, _ in people), max(w for w, _ in people)
    weighted = [(row, w / len(rows)) for w, rows in people for row in rows]
    extra, miss_pass, miss_other = doubts(weighted)
    size, df = 1 / (1 / effective + extra), len(people) - len(found)
    ratio = stdtrit(len(weighted) - 1, 0.975) / stdtrit(df, 0.975) if df >= 1 else None
    spread = sum(w * (fmean(r.value for r in rows) - theta) ** 2 for w, rows in people)
    return Figure(
        value=cut(theta),
        v=v,
        size=size,
        beta_size=beta_size(size, cut(theta), v, ratio),
        v_star=max(v / (ratio or 1) ** 2, spread / effective),
        down=cut(theta) * heaviest + miss_pass,
        up=(1 - cut(theta)) * heaviest + miss_other,
        range=[cut(mean(weighed(bool), end)) for end in ("low", "high")],
    )


def of_cells(cells):
    """Each cell is a list of all its rows."""
    scored = [(own, rows) for rows in cells if (own := [row for row in rows if row.scored])]
    if not (count := len(scored)):
        return NO_FIGURE
    theta = fmean(fmean(row.value for row in own) for own, _ in scored)
    v, ks = 0, []
    for own, rows in scored:
        values = [row.value for row in own]
        single = len(own) == 1 or any(row.identical for row in rows)
        v += ((fmean(values) - theta) ** 2 if single else variance(values) / len(own)) / count**2
        ks.append(1 if single else len(own))
    extra, *misses = doubts([(row, 1 / (count * len(own))) for own, _ in scored for row in own])
    size = 1 / (sum(1 / (count**2 * k) for k in ks) + extra)
    return Figure(
        value=cut(theta),
        v=v,
        size=size,
        beta_size=beta_size(size, cut(theta), v, 1),
        v_star=v,
        down=1 / (count * min(ks)) + misses[0],
        up=1 / (count * min(ks)) + misses[1],
        range=[
            cut(fmean(fmean(vars(row)[end] for row in rows) for rows in cells))
            for end in ("low", "high")
        ],
    )


def means_of(cells):
    values = {pair: [row.value for row in rows if row.scored] for pair, rows in cells.items()}
    return {pair: fmean(own) for pair, own in values.items() if own}


def across(means, level):
    people = [
        [
            SimpleNamespace(value=means[p], low=means[p], high=means[p], scored=1, chance=1, side=0)
            for p in pairs
        ]
        for pairs in grouped(means, lambda pair: pair[1]).values()
    ]
    if len(people) < 10:
        return None
    return of_people([(1, [(len(rows), [rows]) for rows in people])]).interval(level)


def difference(first, second, level):
    """Of two products' cells, by language and question."""
    one, two = of_cells(first.values()), of_cells(second.values())
    (low1, high1), (low2, high2), d = one.known(level), two.known(level), one.value - two.value
    low = d - hypot(one.value - low1, high2 - two.value) - one.moves()[0] - two.moves()[1]
    high = d + hypot(high1 - one.value, two.value - low2) + one.moves()[1] + two.moves()[0]
    low, high, ours, theirs = max(-1, low), min(1, high), means_of(first), means_of(second)
    wide = across({p: (1 + ours[p] - theirs[p]) / 2 for p in ours if p in theirs}, level)
    wide = wide and (min(low, 2 * wide[0] - 1), max(high, 2 * wide[1] - 1))
    return {"value": float(d), **ends((low, high)), "across_questions": ends(wide)}
