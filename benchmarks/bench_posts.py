"""Single observations and ratings from 8 clients at once, against Label Studio's annotations."""

import statistics
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from benchmarks import label_studio
from benchmarks.answers import judged_answers
from benchmarks.harness import Comparison, Measure, Settings, Target, require_same, seconds_for
from benchmarks.sites import DATABASE, Server, new_site

CLIENTS = 8
TIMED = 1200
# Until every thread of the server has its connection and its statements.
WARM_UP = 160
# Label Studio is given as many seconds, rather than as many requests.
PEER_SHARE = 0.3
RATING = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}


class Post(NamedTuple):
    client: Server
    address: str
    data: object


def run(settings: Settings) -> Iterator[Comparison]:
    count = WARM_UP + settings.scaled(TIMED)
    theirs = _annotations(settings, WARM_UP + settings.scaled(round(TIMED * PEER_SHARE)))

    def compare(what: str, posts: Sequence[Post]) -> Comparison:
        work = f"One {what} posted, {CLIENTS} clients, on {DATABASE}"
        return Comparison(work, _send(posts), label_studio.NAME, theirs, Target(5))

    with new_site(settings.folder) as site:
        made = site.prepare("steps:audit_in_the_field", count, CLIENTS)
        with site.serving() as server:
            auditors = [server.with_token(token) for token in made["tokens"]]
            address = f"/api/v1/audits/{made['slug']}/slots/%s/observations/"
            captures = [
                Post(auditors[slot % CLIENTS], address % slot, {"answer": answer.answer})
                for slot, answer in zip(made["slots"], judged_answers(count), strict=True)
            ]
            observing = compare("observation", captures)
            ratings = [
                Post(server.with_token(token), f"/api/v1/judging/items/{item}/rating/", RATING)
                for token, item in site.prepare("steps:leased_items", count, CLIENTS)
            ]
            rating = compare("rating", ratings)
        require_same("records stored", site.prepare("steps:stored"), [count, count])
    yield from (observing, rating)


def _annotations(settings: Settings, count: int) -> Measure | None:
    project = label_studio.new_project(settings)
    if project is None:
        return None
    project.add(judged_answers(count), judged=False)
    tasks = project.server.get(project.page(count))["tasks"]
    data = label_studio.annotation(RATING["outcome"])
    measure = _send(
        [Post(project.server, f"/api/tasks/{t['id']}/annotations/", data) for t in tasks]
    )
    require_same("records stored", project.count(), count)
    return measure


def _send(posts: Sequence[Post]) -> Measure:
    """Its seconds are those of the whole, divided among the requests."""

    def timed(post: Post) -> float:
        return seconds_for(partial(post.client.post, post.address, post.data))

    waits: list[float] = []
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(timed, posts[:WARM_UP]))
        seconds = seconds_for(lambda: waits.extend(clients.map(timed, posts[WARM_UP:])))
    p95 = statistics.quantiles(waits, n=20)[-1]
    rate = f"{len(waits) / seconds:.0f} requests/s, p95 {p95 * 1e3:.0f} ms"
    return Measure(seconds / len(waits), rate=rate)
