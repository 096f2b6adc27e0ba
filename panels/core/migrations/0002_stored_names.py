"""Release 0.1.0 stored jobs and uploads under the dotted paths of their code."""

from typing import Any

from django.db import migrations

JOBS = {
    "geo1000.workflow.amendments.actions.fact_job": "amend.fact",
    "geo1000.workflow.amendments.actions.reserves_job": "amend.reserves",
    "geo1000.workflow.starting.actions.copy_job": "audit.copy",
    "geo1000.workflow.freezing.actions.freeze_job": "audit.freeze",
    "geo1000.workflow.publication.actions.approve_job": "card.approve",
    "geo1000.workflow.publication.actions.ask_job": "card.request",
    "panels.audits.history.checking.run_check": "check.ledger",
    "geo1000.operations.daily.run_check": "check.records",
    "geo1000.workflow.observations.erasure.erase_job": "erase",
    "geo1000.workflow.full_bundle.actions.export_job": "full_bundle",
    "panels.core.imports.base.carry_out": "import",
    "panels.fieldwork.private_links.invite_job": "links",
    "panels.core.mail.deliver": "mail",
    "geo1000.workflow.timestamps.actions.stamp_job": "timestamp",
}
IMPORTS = {
    "panels.fieldwork.contacts.ContactImport": "contacts",
    "panels.countries.imports.VendorListImport": "countries.list",
    "panels.countries.imports.PopulationImport": "countries.populations",
    "panels.countries.imports.RegistryTableImport": "countries.table",
    "completion_eval.imports.AnswersImport": "evaluation.answers",
    "completion_eval.imports.RunImport": "evaluation.run",
    "panels.countries.imports.FrameImport": "frame",
    "geo1000.workflow.observations.imports.observations.ObservationImport": "observations",
    "geo1000.workflow.observations.imports.ratings.RatingImport": "ratings",
    "geo1000.workflow.starting.imports.StudyImport": "study",
    "panels.audits.design.wording_tables.WordingImport": "wordings",
}


def rename(apps: Any, schema_editor: Any) -> None:
    for path, name in JOBS.items():
        apps.get_model("core", "Job").objects.filter(function=path).update(function=name)
    for path, name in IMPORTS.items():
        apps.get_model("core", "Upload").objects.filter(kind=path).update(kind=name)


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial")]

    operations = [migrations.RunPython(rename, migrations.RunPython.noop)]
