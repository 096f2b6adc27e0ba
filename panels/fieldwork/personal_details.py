"""Typed text that is part of a record, and so outlasts an erasure. It must identify nobody.

The patterns are for Python's engine and for Polars' alike.
"""

from panels.tables.faults import N_

# A model label or plan that so many people gave describes the product, and none of them.
PEOPLE_FOR_A_LABEL = 3

EMAIL = r"\S@\S+\.[^\W\d]{2}"
AREA_CODE = r"(?:0[1-9]\d{1,2}|[2-9]\d{2})"
# With a country code, or in the usual groups after an area code. A date, a version or a serial
# number such as 2027-001-0001 is neither.
PHONE = rf"\+\d(?:[ ().-]{{0,2}}\d){{7}}|\b{AREA_CODE}\)?[ .-]\d{{3}}[ .-]\d{{2}}[ .-]?\d{{2}}\b"
FULL_NAME = r"^\D+ \D+$"

CONTACT_DETAILS = f"{EMAIL}|{PHONE}"

NOT_A_PSEUDONYM = f"{CONTACT_DETAILS}|{FULL_NAME}"
USE_A_PSEUDONYM = N_(
    "A participant’s name is kept for good. Use a pseudonym such as P-17, not an e-mail address,"
    " a phone number or a full name."
)
