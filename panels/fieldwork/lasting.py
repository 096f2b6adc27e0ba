"""Typed text that is part of a record, and so outlasts an erasure. It must identify nobody.

The patterns are for Python's engine and for Polars' alike.
"""

from panels.method.vocabulary import N_

EMAIL = r"\S@\S+\.[^\W\d]{2}"
# With a country code, or in the usual groups. A model's date or version is neither.
PHONE = r"\+\d(?:[ ().-]{0,2}\d){7}|\b\d{3,4}\)?[ .-]\d{3}[ .-]\d{2}[ .-]?\d{2}\b"
FULL_NAME = r"^\D+ \D+$"

CONTACT_DETAILS = f"{EMAIL}|{PHONE}"

NOT_A_PSEUDONYM = f"{CONTACT_DETAILS}|{FULL_NAME}"
USE_A_PSEUDONYM = N_(
    "A participant’s name is kept for good. Use a pseudonym such as P-17, not an e-mail address,"
    " a phone number or a full name."
)
