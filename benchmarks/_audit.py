"""Makes a frozen audit on a new site, and prints its slug and its lead's API token."""

from geo1000.installation import open_site

open_site()

from panels.audits.tokens.actions import create_token  # noqa: E402
from tests.factories import make_frozen, make_user  # noqa: E402

lead = make_user("lead", may_create_audits=True)
print(make_frozen(lead).slug, create_token(name="Benchmark", scope="write", actor=lead)[1])
