"""Getting around an audit in the browser."""


def go_to(page, name):
    """Follow a link of the audit's sidebar, first unfolding its stage if need be."""
    link = page.get_by_role("link", name=name, exact=True, include_hidden=True)
    page.locator(".sidebar").wait_for()
    folded = page.locator(".sidebar details:not([open])", has=link)
    while folded.count():
        folded.locator("> summary").first.click()
    with page.expect_navigation():
        page.locator(".sidebar").locator(link).click()
