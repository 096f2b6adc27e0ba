from playwright.sync_api import expect

from panels.audits.models import ApiToken
from panels.core.accounts.links import setup_link
from panels.core.models import User
from tests.chromium import PHONE
from tests.factories import make_draft
from tests.panels.core.account_steps import NEW_PASSWORD, current_code
from tests.sidebar import go_to


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def create_account(page, name, button):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password", exact=True).fill(NEW_PASSWORD)
    page.get_by_label("Password again").fill(NEW_PASSWORD)
    press(page, button)


def test_from_an_empty_site_to_a_team_with_a_checked_ledger(visit):
    page = visit(setup_link())
    page.get_by_label("E-mail address").fill("lead@example.org")
    create_account(page, "Lead", "Create the account")
    expect(page.get_by_role("link", name="People")).to_be_visible()
    audit = make_draft(User.objects.get())

    page.goto(f"/audits/{audit.slug}/team/")
    page.get_by_role("link", name="Invite someone").click()
    page.get_by_label("E-mail address").fill("judge@example.org")
    page.get_by_label("Judge:").check()
    press(page, "Invite")
    phone = visit(page.locator("#secret").inner_text(), viewport=PHONE)
    expect(phone.get_by_text(audit.code_name)).to_be_visible()
    create_account(phone, "Judge", "Accept the invitation")
    expect(phone.get_by_role("button", name="Sign out")).to_be_visible()

    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name="Change roles Judge").click()
    page.get_by_role("link", name="Remove from the team").click()
    press(page, "Remove from the team")
    go_to(page, "History")
    expect(page.get_by_text("Reason: Invited by Lead")).to_be_visible()
    go_to(page, "Ledger")
    expect(page.get_by_text("team.member_removed")).to_be_visible()
    press(page, "Check the ledger")
    expect(page.get_by_text("The ledger is intact")).to_be_visible()


def test_a_recovery_code_stands_in_for_the_authenticator(visit, lead):
    lead.set_password(NEW_PASSWORD)
    lead.save()

    def sign_in():
        page = visit("/account/2fa/")
        page.get_by_label("E-mail address").fill(lead.email)
        page.get_by_label("Password").fill(NEW_PASSWORD)
        press(page, "Sign in")
        return page

    page = sign_in()
    page.get_by_role("link", name="Activate").click()
    page.get_by_label("Password").fill(NEW_PASSWORD)
    press(page, "Confirm")
    secret = page.get_by_label("Authenticator secret").input_value()
    page.get_by_label("Authenticator code").fill(current_code(secret))
    press(page, "Activate")
    codes = page.get_by_label("Unused codes").input_value().split()

    page = sign_in()
    page.get_by_label("Code").fill(codes[0])
    press(page, "Sign In")
    expect(page.get_by_text("9 out of 10")).to_be_visible()


def test_the_header_takes_two_rows_on_a_phone(visit):
    name = "Ayşegül Karaosmanoğlu-Yıldırım"
    administrator = User.objects.create_superuser("admin@example.org", name)
    page = visit("/account/?lang=tr", administrator)
    page.set_viewport_size(PHONE)
    links = page.get_by_role("banner").locator("nav a, nav button").all()
    assert len(links) == 8
    assert len({round(link.bounding_box()["y"]) for link in links}) == 2


def test_reloading_the_page_of_a_new_token_shows_it_again(visit, lead):
    page = visit("/account/tokens/", lead)
    page.get_by_role("textbox", name="What it is for").fill("Script")
    page.get_by_role("button", name="Make the token").dblclick()
    token = page.locator("#secret").inner_text()
    page.reload()
    assert page.locator("#secret").inner_text() == token
    assert ApiToken.objects.count() == 1
