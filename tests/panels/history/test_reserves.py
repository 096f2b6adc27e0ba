from django.urls import reverse

from geo1000.lifecycle.amendments.actions import add_reserves


def test_each_addition_of_reserves_is_in_the_history(frozen, lead, client, api, run_jobs):
    for count, reason, where in [(2, "Few respond", {"country": "TR"}), (1, "Many breaches", {})]:
        add_reserves(frozen, wave=1, count=count, reason=reason, actor=lead, **where)
        run_jobs()

    history = f"/api/v1/audits/{frozen.slug}/history/"
    newer, older, *_design = api(lead).get(history).data["results"]
    assert (newer["reason"], older["reason"]) == ("Many breaches", "Few respond")
    values = {one["field"]: one["after"] for one in older["changes"][0]["differences"]}
    assert values == {"wave": "1", "country": "Türkiye", "language": "All", "count": "2"}
    period = {"since": older["since"], "until": older["until"]}
    assert len(api(lead).get(f"{history}changes/", period).data["results"]) == 1

    client.force_login(lead)
    for name in ("history:events", "history:changes"):
        assert "design version 3" in client.get(reverse(name, args=[frozen.slug])).text
