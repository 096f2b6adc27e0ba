"""What people do on the account pages."""

import re
import time

from allauth.mfa.totp.internal import auth

from tests.factories import PASSWORD

NEW_PASSWORD = "telescope under linden trees"
NEW_ACCOUNT = {"name": "Newcomer", "password": NEW_PASSWORD, "again": NEW_PASSWORD}


def signed_in_as(client):
    return int(client.session.get("_auth_user_id", 0))


def sign_in(client, email, password=PASSWORD):
    return client.post("/account/login/", {"login": email, "password": password})


def link_in(text):
    return re.search(r"http://\S+", text)[0]


def reset_password(client, link):
    form = client.get(link).url
    return client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})


def add_authenticator(user):
    secret = auth.generate_totp_secret()
    auth.TOTP.activate(user, secret)
    return secret


def current_code(secret):
    return auth.format_hotp_value(auth.hotp_value(secret, int(time.time()) // 30))
