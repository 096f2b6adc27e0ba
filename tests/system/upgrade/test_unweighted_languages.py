"""The stored site has a frozen audit and a loaded study whose cards ignore Mandarin."""

import pytest


def correct_both():
    """Runs inside the site."""
    from geo1000.lifecycle.starting.loading import load_study
    from geo1000.publishing.actions import ask
    from geo1000.publishing.bundle.verifying import verify
    from geo1000.publishing.models import PublishedCard
    from geo1000.results.recompute import catch_up
    from panels.core.storage import stored_file
    from panels.method.figures.unweighted_languages import unweighted_on_card

    def score(card):
        return (card["population_score"] or {}).get("value") or card["population_basis"]["withheld"]

    catch_up()
    found = {}
    for old in PublishedCard.objects.all():
        if not unweighted_on_card(old.card):
            continue
        audit, lead = old.audit, old.request.asked_by
        shown = score(audit.study_source.figures().card)
        new = ask(audit, reason="Mandarin had no weight.", actor=lead).published
        assert not unweighted_on_card(new.card)
        assert not verify(stored_file(str(new.bundle))).faults
        copy = load_study(stored_file(str(old.bundle)), actor=lead).audit
        as_loaded = score(copy.study_source.figures().card), score(ask(copy, actor=lead).card)
        assert as_loaded == (score(old.card), score(old.card))
        assert not unweighted_on_card(ask(copy, reason="As above.", actor=lead).card)
        found[audit.kind] = [score(old.card), shown, score(new.card)]
    return found


def test_stored_audits_stop_showing_the_wrong_score_and_can_correct_their_cards(upgraded_site):
    scores = upgraded_site().inside("correct_both", module=__name__)
    weighted = pytest.approx(0.048, abs=0.001)
    assert scores == {
        "live": [1, "UNWEIGHTED_LANGUAGE", "UNWEIGHTED_LANGUAGE"],
        "loaded": [1, weighted, weighted],
    }
