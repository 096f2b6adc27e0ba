"""The pages of results with every chart on them, which the crawls' small audits do not give."""

from dataclasses import replace

import pytest

from geo1000.demo import monitor, script
from geo1000.demo.design import SLUG
from geo1000.demo.story import build_demo
from geo1000.publishing.replies.offering import offer_reply
from geo1000.results.recompute import recompute
from languages.findings.reading import findings_of
from panels.audits.models import Audit
from panels.judging.labels.reading import open_labels
from panels.method.links import number_of
from tests.browser.accessibility.checks import faults_of
from tests.geo1000.publishing.reporting import link_to, sealed_report
from tests.panels.judging.labels.helpers import labelled_audit

SIZE = replace(script.SMALL, monitor=script.MonitorSize(["en", "tr"], questions=2, repeats=2))


def pages_of_the_demo(lead):
    """By address, a part that the page must have."""
    questions, people = (Audit.objects.get(slug=slug) for slug in (monitor.SLUG, SLUG))
    fixed = next(one for one in findings_of(questions) if one.fix)
    home, reports = questions.get_absolute_url(), list(map(sealed_report, (questions, people)))
    return {
        "/": ".sparks",
        home: ".card:has(.league):has(.heat-map):has(.trend .fix):has(.versus)",
        f"{home}results/questions/?language=tr": ".pips",
        f"{home}results/questions/answers/": ".answer mark",
        f"{home}findings/": ".versus",
        fixed.get_absolute_url(): ".plot",
        fixed.new_fix_url: "textarea",
        f"{home}sources/": ".portion",
        f"{home}sources/{number_of('example.org/old-prices')}/?wave=2": ".examples li",
        f"{home}mentions/": ".plot circle",
        f"{home}mentions/matches/": "mark",
        f"/cards/{monitor.SLUG}/": ".heat-map",
        f"/audits/{SLUG}/": ".trend",
        f"/audits/{SLUG}/results/questions/": ".plot",
        f"/audits/{SLUG}/findings/": ".versus",
        f"{home}reports/": "main table",
        reports[0].get_absolute_url(): ".fix-list",
        **dict.fromkeys(map(link_to, reports), ".fix-list"),
        offer_reply(questions, "product", script.PRODUCT, actor=lead)[1]: "#answers",
        f"{home}replies/": "main table",
    }


def pages_with_labels(lead):
    audit = labelled_audit(lead)
    open_labels(audit, 1, ["en", "tr"], actor=lead)
    recompute(audit)
    home = audit.get_absolute_url()
    return {
        home: ".by-model",
        f"{home}results/questions/answers/": ".answer .label",
        findings_of(audit, lead)[0].get_absolute_url(): ".portion.by-model",
    }


@pytest.mark.parametrize("language", ["en", "tr"])
def test_results_meet_wcag_in_both_themes(visit, language):
    lead = build_demo(SIZE).team.lead
    pages = pages_of_the_demo(lead) | pages_with_labels(lead)
    page, faults = visit("/", lead), []
    page.set_extra_http_headers({"Accept-Language": language})
    for address, part in pages.items():
        page.goto(address)
        assert page.locator(f"html[lang={language}] {part}").count(), address
        faults += faults_of(page)
    assert faults == []
