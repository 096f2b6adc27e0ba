import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
import simple_history.models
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
            name="StatementNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "evidence",
                    models.TextField(validators=[django.core.validators.MaxLengthValidator(2000)]),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="statement_notes",
                        to="audits.audit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HistoricalTracing",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        auto_created=True, blank=True, db_index=True, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The revision that was read; a later one makes the write a conflict.",
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("wave", models.PositiveSmallIntegerField(verbose_name="wave")),
                (
                    "owner",
                    models.CharField(
                        choices=[
                            ("ENTITY", "The entity"),
                            ("PROVIDER", "The AI provider"),
                            ("BOTH", "The entity and the AI provider"),
                            ("AUDIT", "The audit"),
                        ],
                        max_length=8,
                        verbose_name="who owns the fix",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(
                        choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.referencefact",
                        verbose_name="reference fact",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="languages.statementnote",
                        verbose_name="evidence",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical tracing",
                "verbose_name_plural": "historical tracings",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalLocalDifference",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        auto_created=True, blank=True, db_index=True, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The revision that was read; a later one makes the write a conflict.",
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("country", models.CharField(max_length=2, verbose_name="country")),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(
                        choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.referencefact",
                        verbose_name="reference fact",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="languages.statementnote",
                        verbose_name="evidence",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical local difference",
                "verbose_name_plural": "historical local differences",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalGateAssessment",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        auto_created=True, blank=True, db_index=True, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The revision that was read; a later one makes the write a conflict.",
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "gate",
                    models.CharField(
                        choices=[
                            ("prompt", "Prompt equivalence"),
                            ("reference", "Reference parity"),
                            ("measurement", "Measurement parity"),
                            ("adjudication", "Adjudication parity"),
                        ],
                        max_length=12,
                        verbose_name="gate",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("NOT_ASSESSED", "Not assessed"),
                            ("PASSED", "Passed"),
                            ("FAILED", "Failed"),
                        ],
                        max_length=12,
                        verbose_name="state",
                    ),
                ),
                (
                    "after_verdict",
                    models.BooleanField(default=False, verbose_name="after the first verdict"),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(
                        choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="languages.statementnote",
                        verbose_name="evidence",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical gate assessment",
                "verbose_name_plural": "historical gate assessments",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="LocalDifference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The revision that was read; a later one makes the write a conflict.",
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("country", models.CharField(max_length=2, verbose_name="country")),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.referencefact",
                        verbose_name="reference fact",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="languages.statementnote",
                        verbose_name="evidence",
                    ),
                ),
            ],
            options={
                "verbose_name": "local difference",
                "verbose_name_plural": "local differences",
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"),
                        models.F("country"),
                        models.F("language"),
                        name="a_cell_has_one_explanation",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="GateAssessment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The revision that was read; a later one makes the write a conflict.",
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "gate",
                    models.CharField(
                        choices=[
                            ("prompt", "Prompt equivalence"),
                            ("reference", "Reference parity"),
                            ("measurement", "Measurement parity"),
                            ("adjudication", "Adjudication parity"),
                        ],
                        max_length=12,
                        verbose_name="gate",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("NOT_ASSESSED", "Not assessed"),
                            ("PASSED", "Passed"),
                            ("FAILED", "Failed"),
                        ],
                        max_length=12,
                        verbose_name="state",
                    ),
                ),
                (
                    "after_verdict",
                    models.BooleanField(default=False, verbose_name="after the first verdict"),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="languages.statementnote",
                        verbose_name="evidence",
                    ),
                ),
            ],
            options={
                "verbose_name": "gate assessment",
                "verbose_name_plural": "gate assessments",
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"),
                        models.F("language"),
                        models.F("gate"),
                        name="a_gate_has_one_state",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Tracing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The revision that was read; a later one makes the write a conflict.",
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("wave", models.PositiveSmallIntegerField(verbose_name="wave")),
                (
                    "owner",
                    models.CharField(
                        choices=[
                            ("ENTITY", "The entity"),
                            ("PROVIDER", "The AI provider"),
                            ("BOTH", "The entity and the AI provider"),
                            ("AUDIT", "The audit"),
                        ],
                        max_length=8,
                        verbose_name="who owns the fix",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.referencefact",
                        verbose_name="reference fact",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="languages.statementnote",
                        verbose_name="evidence",
                    ),
                ),
            ],
            options={
                "verbose_name": "tracing",
                "verbose_name_plural": "tracings",
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"),
                        django.db.models.functions.comparison.Coalesce(
                            "fact", 0, output_field=models.BigIntegerField()
                        ),
                        models.F("language"),
                        models.F("wave"),
                        name="a_fix_has_one_owner",
                    )
                ],
            },
        ),
    ]
