import csv

from tests.geo1000.cards.made_up import lines_about, text_of
from tests.geo1000.publishing.helpers import judged_questions, publish
from tests.question_audits import make_question_audit


def test_a_question_card_reads_alike_wherever_it_is_shown(client, lead):
    audit = make_question_audit(lead, exploratory=4)
    judged_questions(audit, lambda answer: "PASS" if answer.product.name == "Orion AI" else "ISSUE")
    published = publish(audit)
    address, headline = published.get_absolute_url(), "Orion AI is ahead on these questions."

    page = client.get(address).text
    assert f'og:description" content="A question audit. {headline}' in page
    assert "Place on these questions: 1" in lines_about("Orion AI", page)
    assert "through an API, which may answer unlike the app" in page
    assert published.fingerprint in page
    listed = text_of(client.get("/cards/").text)
    assert f"2 AI products answer questions about Example Instruments ? {headline}" in listed
    assert client.get(f"/api/v1/cards/{audit.slug}/").json()["kind"] == "questions"
    table = csv.DictReader(
        client.get(f"{address}card.csv").content.decode("utf-8-sig").splitlines()
    )
    scores = {row["product"]: float(row["value"]) for row in table if row["figure"] == "product"}
    assert scores == {"Orion AI": 1, "Vega Chat": 0}

    client.force_login(lead)
    for inside in (f"/audits/{audit.slug}/figures/", published.request.get_absolute_url()):
        assert lines_about("Orion AI", client.get(inside).text) == lines_about("Orion AI", page)
