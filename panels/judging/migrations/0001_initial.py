import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("audits", "0001_initial"),
        ("fieldwork", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "judge_label",
                    models.CharField(help_text="The judge's name in a study.", max_length=100),
                ),
                ("imported", models.BooleanField(default=False)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("first", "Independent rating"),
                            ("third", "Third judge"),
                            ("consensus", "Consensus"),
                        ],
                        default="first",
                        max_length=9,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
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
                        verbose_name="main error",
                    ),
                ),
                ("other_errors", models.JSONField(default=list)),
                (
                    "drift",
                    models.CharField(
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
                    "digest",
                    models.CharField(
                        blank=True, help_text="Of the text, if any, salted.", max_length=64
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="audits.audit",
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="audits.referencefact",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Closure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "reason",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="reason",
                    ),
                ),
                ("waves", models.JSONField(default=dict, help_text="How many answers, by wave.")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="closures",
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
            name="HistoricalDeclaration",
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
                ("languages", models.JSONField(blank=True, default=dict, verbose_name="languages")),
                (
                    "has_conflict",
                    models.BooleanField(default=False, verbose_name="has a conflict of interest"),
                ),
                (
                    "interests",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="interests",
                    ),
                ),
                (
                    "blind_to",
                    models.JSONField(
                        blank=True, default=list, verbose_name="languages ever offered"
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
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="judge",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical judge's declaration",
                "verbose_name_plural": "historical judge's declarations",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "leased_until",
                    models.DateTimeField(help_text="Empty once it is rated.", null=True),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "observation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="fieldwork.observation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RatingText",
            fields=[
                (
                    "rating",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="text",
                        serialize=False,
                        to="judging.rating",
                    ),
                ),
                ("claim", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                (
                    "reason",
                    models.TextField(blank=True, help_text="For a correction or a consensus."),
                ),
                ("salt", models.CharField(max_length=32)),
            ],
        ),
        migrations.AddField(
            model_name="rating",
            name="item",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ratings",
                to="judging.item",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="judge",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="observation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ratings",
                to="fieldwork.observation",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="replaces",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="replaced_by",
                to="judging.rating",
            ),
        ),
        migrations.CreateModel(
            name="Reopening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "last_rating",
                    models.BigIntegerField(help_text="Ratings up to this id no longer count."),
                ),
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
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "fact",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.referencefact",
                    ),
                ),
                (
                    "observation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reopenings",
                        to="fieldwork.observation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Declaration",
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
                ("languages", models.JSONField(blank=True, default=dict, verbose_name="languages")),
                (
                    "has_conflict",
                    models.BooleanField(default=False, verbose_name="has a conflict of interest"),
                ),
                (
                    "interests",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="interests",
                    ),
                ),
                (
                    "blind_to",
                    models.JSONField(
                        blank=True, default=list, verbose_name="languages ever offered"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="declarations",
                        to="audits.audit",
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="declarations",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="judge",
                    ),
                ),
            ],
            options={
                "verbose_name": "judge's declaration",
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"), models.F("judge"), name="one_declaration_a_judge"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                models.F("judge"),
                models.F("leased_until"),
                condition=models.Q(("leased_until__isnull", False)),
                name="leases",
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(models.F("audit"), models.F("id"), name="ratings_in_order"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                models.F("judge"),
                models.F("id"),
                condition=models.Q(("judge__isnull", False)),
                name="ratings_of_judge",
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                models.F("item"),
                condition=models.Q(("item__isnull", False)),
                name="ratings_of_item",
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                models.F("fact"),
                models.F("observation"),
                condition=models.Q(("fact__isnull", False)),
                name="ratings_of_fact",
            ),
        ),
    ]
