from tests.browser.accessibility.checks import faults_of


def test_the_api_reference_meets_wcag_once_its_script_has_drawn_it(visit, lead):
    page = visit("/api/v1/docs/", lead)
    page.locator(".opblock-tag").first.wait_for()
    assert faults_of(page) == []
