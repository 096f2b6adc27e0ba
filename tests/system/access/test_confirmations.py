"""A page that asks before it acts says what it acts on, and has a way out."""


def test_a_confirmation_names_its_subject_and_can_be_cancelled(world):
    for caller, page, subject, back in [
        ("lead", "entry-links/{entry_link}/revoke/", "Tanzania × English", "entry-links/"),
        ("lead", "slots/{slot}/people/0/replace/", "Main participant", "slots/{slot}/"),
        ("lead", "alarms/monitoring/US/", "United States", "alarms/"),
        ("reviewer", "alarms/escalate/?alarm={alarm}", "Malta", "alarms/"),
        ("reviewer", "crossings/US/en/reopen/", "United States × English", "crossings/US/en/"),
    ]:
        page, back = (f"/audits/demo/{path.format(**world.ids)}" for path in (page, back))
        html = world.callers[caller].send("GET", page).text
        assert subject in html
        assert f'<a href="{back}">Cancel</a>' in html
