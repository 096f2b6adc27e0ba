"""The names under which jobs and uploads are stored. Code may move, but a name never changes.

A job's arguments are stored too, so it may gain one only with a default.
"""

JOBS = {
    "amend.fact": "geo1000.lifecycle.amendments.facts.fact_job",
    "amend.reserves": "geo1000.lifecycle.amendments.actions.reserves_job",
    "audit.copy": "geo1000.lifecycle.starting.actions.copy_job",
    "audit.freeze": "geo1000.lifecycle.freezing.actions.freeze_job",
    "card.approve": "geo1000.publishing.actions.approve_job",
    "card.request": "geo1000.publishing.actions.ask_job",
    "check.ledger": "panels.history.checking.run_check",
    "check.records": "geo1000.operations.daily.run_check",
    "connection.translate": "panels.collecting.connections.translating.translate_job",
    "connection.try": "panels.collecting.connections.trying.try_job",
    "erase": "geo1000.lifecycle.erasure.actions.erase_job",
    "erase.again": "geo1000.lifecycle.erasure.actions.erase_again_job",
    "erase.answer": "geo1000.lifecycle.erasure.actions.erase_answer_job",
    "full_bundle": "geo1000.publishing.full_bundle.actions.export_job",
    "import": "panels.core.imports.base.carry_out",
    "links": "panels.fieldwork.private_links.invite_job",
    "mail": "panels.core.mail.deliver",
    "report.prepare": "geo1000.publishing.reports.preparing.prepare_job",
    "report.seal": "geo1000.publishing.reports.sealing.seal_job",
    "timestamp": "geo1000.publishing.timestamps.actions.stamp_job",
    "upgrade.recusal": "panels.judging.recusal.recuse_stored",
    "upgrade.spares": "panels.fieldwork.validity.set_spares_aside",
}
IMPORTS = {
    "answers": "panels.observations.imports.answers.AnswerImport",
    "contacts": "panels.fieldwork.contacts.ContactImport",
    "countries.list": "panels.countries.imports.VendorListImport",
    "countries.populations": "panels.countries.imports.PopulationImport",
    "countries.table": "panels.countries.imports.RegistryTableImport",
    "evaluation.answers": "completion_eval.imports.AnswersImport",
    "evaluation.run": "completion_eval.imports.RunImport",
    "facts": "panels.audits.facts.tables.FactImport",
    "facts.amendment": "geo1000.lifecycle.amendments.facts.FactAmendmentImport",
    "frame": "panels.countries.imports.FrameImport",
    "invitations": "panels.audits.team.invitation_tables.InvitationImport",
    "known_answers": "panels.judging.known_answers.tables.KnownAnswerImport",
    "labels": "panels.observations.imports.labels.LabelImport",
    "observations": "panels.observations.imports.observations.ObservationImport",
    "questions": "panels.audits.questions.imports.QuestionImport",
    "questions.amend": "geo1000.lifecycle.amendments.additions.QuestionAmendmentImport",
    "ratings": "panels.observations.imports.ratings.RatingImport",
    "study": "geo1000.lifecycle.starting.imports.StudyImport",
    "wordings": "panels.audits.design.wording_tables.WordingImport",
}
# What a run's lanes do: see panels/collecting/runs/work.py.
WORK = {
    "answers": "panels.collecting.runs.answers.Answers",
    "labels": "panels.judging.labelling.work.Labels",
}
