import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("audits", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=100)),
                ("erased_at", models.DateTimeField(null=True)),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participants",
                        to="audits.audit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(help_text="The observation's id in a study.", max_length=100),
                ),
                ("wave", models.PositiveSmallIntegerField()),
                (
                    "panel",
                    models.CharField(
                        choices=[
                            ("POPULATION", "Population"),
                            ("FAIRNESS", "Language fairness"),
                            ("SENTINEL", "Country sentinel"),
                            ("REPLICATION", "Replication"),
                            ("TARGETED", "Targeted sample"),
                        ],
                        max_length=12,
                    ),
                ),
                ("country", models.CharField(max_length=2)),
                ("language", models.CharField(max_length=35)),
                ("model_label", models.CharField(blank=True, max_length=100)),
                ("plan", models.CharField(blank=True, max_length=100)),
                ("observed_at", models.DateTimeField(null=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("auditor", "Recorded by an auditor"),
                            ("participant", "Recorded by the participant"),
                            ("import", "Imported"),
                        ],
                        max_length=12,
                    ),
                ),
                ("recorded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("digest", models.CharField(help_text="Of the text, salted.", max_length=64)),
                ("awaits_judges", models.BooleanField(default=True)),
                ("awaits_check", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("PASS", "Pass"),
                            ("ISSUE", "Issue"),
                            ("CRITICAL", "Critical"),
                            ("NO_ANSWER", "No answer"),
                            ("UNKNOWN", "Unknown"),
                            ("ACCESS_FAILURE", "Access failure"),
                        ],
                        max_length=14,
                    ),
                ),
                (
                    "error",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("IDENTITY", "Identity"),
                            ("FACT", "Fact"),
                            ("SCOPE", "Scope"),
                            ("TIME", "Out of date"),
                            ("SOURCE", "Source"),
                            ("RECOMMENDATION", "Recommendation"),
                            ("OMISSION", "Omission"),
                            ("LANGUAGE", "Language or locale"),
                            ("REFERENCE", "Reference or prompt"),
                        ],
                        max_length=14,
                    ),
                ),
                (
                    "drift",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("MATCHED_LANGUAGE", "In the prompt's language"),
                            ("PARTIAL_CODE_SWITCH", "Partly in another language"),
                            ("UNREQUESTED_LANGUAGE_SWITCH", "Switched language unasked"),
                            ("UNUSABLE_LANGUAGE_OUTPUT", "Unusable language"),
                            ("UNKNOWN", "Cannot tell"),
                        ],
                        max_length=27,
                    ),
                ),
                (
                    "invalid",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("WRONG_COUNTRY", "Wrong country"),
                            ("WRONG_PRODUCT", "Wrong product"),
                            ("WRONG_PROMPT", "Wrong prompt"),
                            ("WRONG_LANGUAGE", "Asked in the wrong language"),
                            ("NOT_FIRST_OUTPUT", "Not the first answer"),
                            ("INCOMPLETE_EVIDENCE", "Incomplete evidence"),
                            ("DUPLICATE", "Duplicate"),
                        ],
                        max_length=19,
                    ),
                ),
                ("verdict_withdrawn", models.BooleanField(default=False)),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="observations",
                        to="audits.audit",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="observations",
                        to="fieldwork.participant",
                    ),
                ),
                (
                    "prompt",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.prompt",
                    ),
                ),
                (
                    "recorded_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ValidityCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("WRONG_COUNTRY", "Wrong country"),
                            ("WRONG_PRODUCT", "Wrong product"),
                            ("WRONG_PROMPT", "Wrong prompt"),
                            ("WRONG_LANGUAGE", "Asked in the wrong language"),
                            ("NOT_FIRST_OUTPUT", "Not the first answer"),
                            ("INCOMPLETE_EVIDENCE", "Incomplete evidence"),
                            ("DUPLICATE", "Duplicate"),
                        ],
                        max_length=19,
                    ),
                ),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("confirmed", "Checked, with no change"),
                            ("applied", "Changed"),
                            ("requested", "Approval requested"),
                            ("declined", "Declined"),
                        ],
                        max_length=9,
                    ),
                ),
                ("after_verdict", models.BooleanField()),
                (
                    "independent",
                    models.BooleanField(help_text="Empty where no approval was due.", null=True),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="validity_checks",
                        to="audits.audit",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.PositiveSmallIntegerField()),
                ("weighted", models.BooleanField()),
                ("link_version", models.PositiveIntegerField(default=0)),
                ("consented_at", models.DateTimeField(null=True)),
                (
                    "amendment",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.designversion",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="fieldwork.participant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="contact",
                        serialize=False,
                        to="fieldwork.participant",
                    ),
                ),
                ("details", models.CharField(max_length=200, verbose_name="contact details")),
                ("folded", models.TextField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="EntryLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "panel",
                    models.CharField(
                        choices=[
                            ("POPULATION", "Population"),
                            ("FAIRNESS", "Language fairness"),
                            ("SENTINEL", "Country sentinel"),
                            ("REPLICATION", "Replication"),
                            ("TARGETED", "Targeted sample"),
                        ],
                        max_length=12,
                    ),
                ),
                ("country", models.CharField(max_length=2)),
                ("language", models.CharField(max_length=35)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entry_links",
                        to="audits.audit",
                    ),
                ),
                (
                    "wave",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.wave",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ObservationText",
            fields=[
                (
                    "observation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="text",
                        serialize=False,
                        to="fieldwork.observation",
                    ),
                ),
                ("prompt", models.TextField(blank=True)),
                ("answer", models.TextField(blank=True)),
                ("links", models.JSONField(default=list)),
                ("salt", models.CharField(max_length=32)),
                (
                    "folded",
                    models.TextField(blank=True, help_text="The answer as a search compares it."),
                ),
                (
                    "likeness",
                    models.BigIntegerField(
                        db_index=True, help_text="Equal for reused text.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("media_type", models.CharField(max_length=20)),
                ("size", models.PositiveIntegerField()),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
                (
                    "observation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evidence",
                        to="fieldwork.observation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Replacement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("NO_RESPONSE", "Did not respond"),
                            ("WRONG_COUNTRY", "Wrong country"),
                            ("WRONG_PRODUCT", "Wrong product"),
                            ("WRONG_PROMPT", "Wrong prompt"),
                            ("WRONG_LANGUAGE", "Asked in the wrong language"),
                            ("NOT_FIRST_OUTPUT", "Not the first answer"),
                            ("INCOMPLETE_EVIDENCE", "Incomplete evidence"),
                            ("DUPLICATE", "Duplicate"),
                        ],
                        max_length=19,
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replacement",
                        to="fieldwork.assignment",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "panel",
                    models.CharField(
                        choices=[
                            ("POPULATION", "Population"),
                            ("FAIRNESS", "Language fairness"),
                            ("SENTINEL", "Country sentinel"),
                            ("REPLICATION", "Replication"),
                            ("TARGETED", "Targeted sample"),
                        ],
                        max_length=12,
                    ),
                ),
                ("country", models.CharField(max_length=2)),
                ("language", models.CharField(max_length=35)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "No answer yet"),
                            ("started", "Partly answered"),
                            ("finished", "Finished"),
                            ("unfilled", "No reserve left"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                (
                    "turn",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="The rank that may answer now."
                    ),
                ),
                (
                    "invited",
                    models.BooleanField(default=False, help_text="Its people have private links."),
                ),
                ("held_until", models.DateTimeField(null=True)),
                (
                    "amendment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="audits.designversion",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="audits.audit",
                    ),
                ),
                (
                    "held_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "wave",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="audits.wave",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="observation",
            name="slot",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="observations",
                to="fieldwork.slot",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="slot",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="fieldwork.slot",
            ),
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(db_index=True, max_length=50, verbose_name="tag")),
                (
                    "observation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tags",
                        to="fieldwork.observation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ValidityNote",
            fields=[
                (
                    "validity_check",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="note",
                        serialize=False,
                        to="fieldwork.validitycheck",
                    ),
                ),
                ("text", models.CharField(max_length=2000, verbose_name="note")),
            ],
        ),
        migrations.AddField(
            model_name="validitycheck",
            name="observation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="validity_checks",
                to="fieldwork.observation",
            ),
        ),
        migrations.AddField(
            model_name="validitycheck",
            name="request",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="decision",
                to="fieldwork.validitycheck",
            ),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link_version", models.PositiveIntegerField()),
                ("vendor_id", models.CharField(max_length=100)),
                (
                    "device",
                    models.CharField(help_text="A digest of the browser's secret.", max_length=64),
                ),
                ("claimed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expired", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="fieldwork.assignment",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"), models.F("vendor_id"), name="an_id_arrives_once"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("pseudonym"), name="one_person_of_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="entrylink",
            constraint=models.UniqueConstraint(
                models.F("wave"),
                models.F("panel"),
                models.F("country"),
                models.F("language"),
                condition=models.Q(("revoked_at", None)),
                name="one_entry_link_for_a_cell",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(models.F("audit"), models.F("digest"), name="evidence_by_digest"),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(models.F("wave"), models.F("number"), name="slots_of_a_wave"),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                models.F("audit"), models.F("panel"), models.F("number"), name="slots_of_a_panel"
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                models.F("audit"),
                models.F("country"),
                models.F("number"),
                name="slots_of_a_country",
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                models.F("audit"),
                models.F("language"),
                models.F("number"),
                name="slots_of_a_language",
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                models.F("audit"), models.F("state"), models.F("number"), name="slots_in_a_state"
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("number"), name="one_slot_of_a_number"
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(models.F("audit"), models.F("id"), name="observations_in_order"),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                models.F("audit"),
                models.F("id"),
                condition=models.Q(("awaits_check", True)),
                name="observations_to_check",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                models.F("audit"),
                models.F("language"),
                models.F("id"),
                condition=models.Q(("awaits_judges", True)),
                name="observations_to_judge",
            ),
        ),
        migrations.AddConstraint(
            model_name="observation",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("code"), name="one_observation_of_a_code"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("slot"), models.F("rank"), name="one_person_at_a_rank"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("participant"),
                condition=models.Q(("weighted", True)),
                name="one_weighted_place",
            ),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(
                models.F("observation"), models.F("name"), name="a_tag_is_given_once"
            ),
        ),
    ]
