import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import completion_eval.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("audits", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Evaluation",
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
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("answers", "Answers"),
                            ("completions", "Completions"),
                            ("trec", "TREC runs"),
                        ],
                        default="answers",
                        max_length=12,
                        verbose_name="what is evaluated",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "min_coverage",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="least coverage",
                    ),
                ),
                (
                    "max_wrong",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="most wrong answers"
                    ),
                ),
                (
                    "max_critical",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="most Critical answers"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evaluations",
                        to="audits.audit",
                        verbose_name="audit",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="HistoricalEvaluation",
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
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("answers", "Answers"),
                            ("completions", "Completions"),
                            ("trec", "TREC runs"),
                        ],
                        default="answers",
                        max_length=12,
                        verbose_name="what is evaluated",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "min_coverage",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="least coverage",
                    ),
                ),
                (
                    "max_wrong",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="most wrong answers"
                    ),
                ),
                (
                    "max_critical",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="most Critical answers"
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
                        verbose_name="audit",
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
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "historical evaluation",
                "verbose_name_plural": "historical evaluations",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalResultsFile",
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
                ("name", models.CharField(max_length=255)),
                ("original", models.TextField(max_length=100)),
                ("original_name", models.CharField(max_length=255)),
                ("digest", models.CharField(help_text="SHA-256 of the file.", max_length=64)),
                (
                    "layout",
                    models.JSONField(blank=True, help_text="How its columns and values were read."),
                ),
                ("rows", models.TextField(blank=True, max_length=100)),
                ("cautions", models.JSONField(blank=True, default=dict)),
                (
                    "is_judgments",
                    models.BooleanField(default=False, help_text="TREC judgments, and not a run."),
                ),
                (
                    "rule",
                    models.JSONField(help_text="The evaluation's rule when the file was added."),
                ),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn", models.BooleanField(default=False)),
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
                    "evaluation",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="completion_eval.evaluation",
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
            ],
            options={
                "verbose_name": "historical results file",
                "verbose_name_plural": "historical results files",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="ResultsFile",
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
                ("name", models.CharField(max_length=255)),
                ("original", models.FileField(upload_to=completion_eval.models.stored_at)),
                ("original_name", models.CharField(max_length=255)),
                ("digest", models.CharField(help_text="SHA-256 of the file.", max_length=64)),
                (
                    "layout",
                    models.JSONField(blank=True, help_text="How its columns and values were read."),
                ),
                ("rows", models.FileField(blank=True, upload_to=completion_eval.models.stored_at)),
                ("cautions", models.JSONField(blank=True, default=dict)),
                (
                    "is_judgments",
                    models.BooleanField(default=False, help_text="TREC judgments, and not a run."),
                ),
                (
                    "rule",
                    models.JSONField(help_text="The evaluation's rule when the file was added."),
                ),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "evaluation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="files",
                        to="completion_eval.evaluation",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
