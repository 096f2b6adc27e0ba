import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import panels.audits.models.audit


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Audit",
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
                (
                    "slug",
                    models.SlugField(max_length=80, unique=True, verbose_name="name in addresses"),
                ),
                (
                    "code_name",
                    models.CharField(
                        default=panels.audits.models.audit.new_code_name,
                        max_length=12,
                        verbose_name="code name",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("live", "Live audit"),
                            ("rehearsal", "Rehearsal"),
                            ("loaded", "Loaded study"),
                        ],
                        default="live",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("cycle", models.PositiveSmallIntegerField(default=1, verbose_name="cycle")),
                (
                    "frozen_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="frozen at"),
                ),
                (
                    "registration_public",
                    models.BooleanField(default=False, verbose_name="registration is public"),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name of the audit")),
                ("entity", models.CharField(max_length=200, verbose_name="entity")),
                ("product", models.CharField(max_length=200, verbose_name="AI product")),
                (
                    "masked_names",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="further names to hide from judges",
                    ),
                ),
                ("surface", models.CharField(blank=True, max_length=200, verbose_name="surface")),
                ("plan", models.CharField(blank=True, max_length=200, verbose_name="plan")),
                (
                    "owner",
                    models.CharField(blank=True, max_length=200, verbose_name="accountable owner"),
                ),
                (
                    "synthetic",
                    models.BooleanField(default=False, verbose_name="the data is synthetic"),
                ),
                ("new_chat", models.BooleanField(default=True, verbose_name="in a new chat")),
                ("signed_in", models.BooleanField(default=False, verbose_name="signed in")),
                ("memory", models.BooleanField(default=False, verbose_name="with memory on")),
                (
                    "web_search",
                    models.BooleanField(default=False, verbose_name="with web search on"),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=panels.audits.models.audit.new_seed,
                        validators=[django.core.validators.MaxValueValidator(2147483647)],
                        verbose_name="seed of the draw",
                    ),
                ),
                (
                    "people_per_wave",
                    models.PositiveIntegerField(
                        default=1000,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="people in each wave's Population Panel",
                    ),
                ),
                (
                    "fairness_target",
                    models.PositiveIntegerField(
                        default=200,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="respondents to top a language up to",
                    ),
                ),
                (
                    "expected_response",
                    models.FloatField(
                        default=1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0.05),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="expected response rate",
                    ),
                ),
                (
                    "reserves",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="reserves for each slot",
                    ),
                ),
                (
                    "frame_source",
                    models.CharField(
                        choices=[
                            ("supplied", "Supplied or reviewed frame"),
                            ("cldr", "Unreviewed CLDR frame"),
                        ],
                        default="cldr",
                        max_length=10,
                        verbose_name="frame",
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("separate", "Fairness panel kept out of the population score"),
                            ("combined", "Fairness panel reweighted into the population score"),
                        ],
                        default="separate",
                        max_length=10,
                        verbose_name="method",
                    ),
                ),
                (
                    "exploratory",
                    models.FloatField(
                        default=30,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="effective n for an exploratory score",
                    ),
                ),
                (
                    "estimate",
                    models.FloatField(
                        default=100,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="effective n for an estimate",
                    ),
                ),
                (
                    "candidate",
                    models.FloatField(
                        default=200,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="effective n for an estimation candidate",
                    ),
                ),
                (
                    "max_unknown",
                    models.FloatField(
                        default=0.1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="widest unknown range",
                    ),
                ),
                (
                    "min_cover",
                    models.FloatField(
                        default=0.8,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="least cover",
                    ),
                ),
                (
                    "judging_guide",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(20000)],
                        verbose_name="judging guide",
                    ),
                ),
                (
                    "double_rated_share",
                    models.FloatField(
                        default=0.2,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="share rated twice under a sampled plan",
                    ),
                ),
                (
                    "ledger",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="core.ledger"
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
            ],
            options={
                "verbose_name": "audit",
                "verbose_name_plural": "audits",
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "audit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="audits.audit",
                    ),
                ),
                ("ledger_length", models.PositiveBigIntegerField(default=0)),
                ("computed_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("card_json", models.TextField(default="null")),
                ("answer_coverage_json", models.TextField(default="null")),
                (
                    "waves",
                    models.JSONField(default=dict, help_text="The scores of each wave alone."),
                ),
                (
                    "findings",
                    models.JSONField(default=list, help_text="The counts of each finding."),
                ),
                ("to_do", models.JSONField(default=dict)),
                ("funnel_file", models.BinaryField(default=bytes)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "scope",
                    models.CharField(
                        choices=[("read", "Read only"), ("write", "Read and write")],
                        default="read",
                        max_length=5,
                        verbose_name="access",
                    ),
                ),
                ("last_used_at", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DesignVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
                ("design", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("reason", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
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
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="EntityName",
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
                ("script", models.CharField(max_length=4, verbose_name="script")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("official", "Official name"),
                            ("transliterated", "Transliteration"),
                            ("common", "What people call it"),
                        ],
                        default="official",
                        max_length=15,
                        verbose_name="kind",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
            ],
            options={
                "verbose_name": "name of the entity",
                "verbose_name_plural": "names of the entity",
                "ordering": ["script", "name"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalAudit",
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
                ("slug", models.SlugField(max_length=80, verbose_name="name in addresses")),
                (
                    "code_name",
                    models.CharField(
                        default=panels.audits.models.audit.new_code_name,
                        max_length=12,
                        verbose_name="code name",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("live", "Live audit"),
                            ("rehearsal", "Rehearsal"),
                            ("loaded", "Loaded study"),
                        ],
                        default="live",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("cycle", models.PositiveSmallIntegerField(default=1, verbose_name="cycle")),
                (
                    "frozen_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="frozen at"),
                ),
                (
                    "registration_public",
                    models.BooleanField(default=False, verbose_name="registration is public"),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name of the audit")),
                ("entity", models.CharField(max_length=200, verbose_name="entity")),
                ("product", models.CharField(max_length=200, verbose_name="AI product")),
                (
                    "masked_names",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="further names to hide from judges",
                    ),
                ),
                ("surface", models.CharField(blank=True, max_length=200, verbose_name="surface")),
                ("plan", models.CharField(blank=True, max_length=200, verbose_name="plan")),
                (
                    "owner",
                    models.CharField(blank=True, max_length=200, verbose_name="accountable owner"),
                ),
                (
                    "synthetic",
                    models.BooleanField(default=False, verbose_name="the data is synthetic"),
                ),
                ("new_chat", models.BooleanField(default=True, verbose_name="in a new chat")),
                ("signed_in", models.BooleanField(default=False, verbose_name="signed in")),
                ("memory", models.BooleanField(default=False, verbose_name="with memory on")),
                (
                    "web_search",
                    models.BooleanField(default=False, verbose_name="with web search on"),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=panels.audits.models.audit.new_seed,
                        validators=[django.core.validators.MaxValueValidator(2147483647)],
                        verbose_name="seed of the draw",
                    ),
                ),
                (
                    "people_per_wave",
                    models.PositiveIntegerField(
                        default=1000,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="people in each wave's Population Panel",
                    ),
                ),
                (
                    "fairness_target",
                    models.PositiveIntegerField(
                        default=200,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="respondents to top a language up to",
                    ),
                ),
                (
                    "expected_response",
                    models.FloatField(
                        default=1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0.05),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="expected response rate",
                    ),
                ),
                (
                    "reserves",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="reserves for each slot",
                    ),
                ),
                (
                    "frame_source",
                    models.CharField(
                        choices=[
                            ("supplied", "Supplied or reviewed frame"),
                            ("cldr", "Unreviewed CLDR frame"),
                        ],
                        default="cldr",
                        max_length=10,
                        verbose_name="frame",
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("separate", "Fairness panel kept out of the population score"),
                            ("combined", "Fairness panel reweighted into the population score"),
                        ],
                        default="separate",
                        max_length=10,
                        verbose_name="method",
                    ),
                ),
                (
                    "exploratory",
                    models.FloatField(
                        default=30,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="effective n for an exploratory score",
                    ),
                ),
                (
                    "estimate",
                    models.FloatField(
                        default=100,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="effective n for an estimate",
                    ),
                ),
                (
                    "candidate",
                    models.FloatField(
                        default=200,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="effective n for an estimation candidate",
                    ),
                ),
                (
                    "max_unknown",
                    models.FloatField(
                        default=0.1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="widest unknown range",
                    ),
                ),
                (
                    "min_cover",
                    models.FloatField(
                        default=0.8,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="least cover",
                    ),
                ),
                (
                    "judging_guide",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(20000)],
                        verbose_name="judging guide",
                    ),
                ),
                (
                    "double_rated_share",
                    models.FloatField(
                        default=0.2,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="share rated twice under a sampled plan",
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
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "ledger",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="core.ledger",
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical audit",
                "verbose_name_plural": "historical audits",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalEntityName",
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
                ("script", models.CharField(max_length=4, verbose_name="script")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("official", "Official name"),
                            ("transliterated", "Transliteration"),
                            ("common", "What people call it"),
                        ],
                        default="official",
                        max_length=15,
                        verbose_name="kind",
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
            ],
            options={
                "verbose_name": "historical name of the entity",
                "verbose_name_plural": "historical names of the entity",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalLanguage",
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
                ("tag", models.CharField(max_length=35, verbose_name="language")),
                (
                    "support",
                    models.CharField(
                        choices=[
                            ("LS-0", "LS-0 Support unknown"),
                            ("LS-1", "LS-1 Not supported"),
                            ("LS-2", "LS-2 Observed but unsupported"),
                            ("LS-3", "LS-3 Limited support"),
                            ("LS-4", "LS-4 Officially supported"),
                            ("LS-5", "LS-5 Audit-eligible"),
                        ],
                        default="LS-4",
                        max_length=4,
                        verbose_name="support",
                    ),
                ),
                ("sets", models.JSONField(blank=True, default=list, verbose_name="sets")),
                (
                    "reason",
                    models.CharField(blank=True, max_length=500, verbose_name="why it is in scope"),
                ),
                ("domain", models.CharField(blank=True, max_length=200, verbose_name="domain")),
                (
                    "fairness_target",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(100000)],
                        verbose_name="respondents to top it up to",
                    ),
                ),
                (
                    "judging_plan",
                    models.CharField(
                        choices=[
                            ("double", "Two judges for each answer"),
                            ("sampled", "One judge; a random share and every Critical rated twice"),
                            ("single", "One judge alone"),
                        ],
                        default="double",
                        max_length=10,
                        verbose_name="judging plan",
                    ),
                ),
                (
                    "instructions",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(10000)],
                        verbose_name="instructions for participants",
                    ),
                ),
                (
                    "consent",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(10000)],
                        verbose_name="consent text",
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
            ],
            options={
                "verbose_name": "historical language",
                "verbose_name_plural": "historical languages",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalMembership",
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
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("lead", "Lead"),
                            ("auditor", "Auditor"),
                            ("judge", "Judge"),
                            ("reviewer", "Reviewer"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=10,
                        verbose_name="role",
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
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical role",
                "verbose_name_plural": "historical roles",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalPrompt",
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
                ("name", models.CharField(max_length=100, verbose_name="short name")),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="position",
                    ),
                ),
                ("asked", models.BooleanField(default=True, verbose_name="each person asks it")),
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
            ],
            options={
                "verbose_name": "historical prompt",
                "verbose_name_plural": "historical prompts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalWave",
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
                ("number", models.PositiveSmallIntegerField(verbose_name="number")),
                ("starts_on", models.DateField(verbose_name="first day")),
                ("ends_on", models.DateField(verbose_name="last day")),
                (
                    "opened_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="opened at"),
                ),
                (
                    "closed_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="closed at"),
                ),
                (
                    "early_close_reason",
                    models.TextField(blank=True, verbose_name="why it closed early"),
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
            ],
            options={
                "verbose_name": "historical wave",
                "verbose_name_plural": "historical waves",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                ("email", models.EmailField(max_length=254, verbose_name="e-mail address")),
                ("roles", models.JSONField(blank=True, default=list)),
                (
                    "may_create_audits",
                    models.BooleanField(default=False, verbose_name="may start audits"),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.audit",
                    ),
                ),
                (
                    "invited_by",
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
            name="Language",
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
                ("tag", models.CharField(max_length=35, verbose_name="language")),
                (
                    "support",
                    models.CharField(
                        choices=[
                            ("LS-0", "LS-0 Support unknown"),
                            ("LS-1", "LS-1 Not supported"),
                            ("LS-2", "LS-2 Observed but unsupported"),
                            ("LS-3", "LS-3 Limited support"),
                            ("LS-4", "LS-4 Officially supported"),
                            ("LS-5", "LS-5 Audit-eligible"),
                        ],
                        default="LS-4",
                        max_length=4,
                        verbose_name="support",
                    ),
                ),
                ("sets", models.JSONField(blank=True, default=list, verbose_name="sets")),
                (
                    "reason",
                    models.CharField(blank=True, max_length=500, verbose_name="why it is in scope"),
                ),
                ("domain", models.CharField(blank=True, max_length=200, verbose_name="domain")),
                (
                    "fairness_target",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(100000)],
                        verbose_name="respondents to top it up to",
                    ),
                ),
                (
                    "judging_plan",
                    models.CharField(
                        choices=[
                            ("double", "Two judges for each answer"),
                            ("sampled", "One judge; a random share and every Critical rated twice"),
                            ("single", "One judge alone"),
                        ],
                        default="double",
                        max_length=10,
                        verbose_name="judging plan",
                    ),
                ),
                (
                    "instructions",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(10000)],
                        verbose_name="instructions for participants",
                    ),
                ),
                (
                    "consent",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(10000)],
                        verbose_name="consent text",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
            ],
            options={
                "verbose_name": "language",
                "verbose_name_plural": "languages",
                "ordering": ["tag"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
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
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("lead", "Lead"),
                            ("auditor", "Auditor"),
                            ("judge", "Judge"),
                            ("reviewer", "Reviewer"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="audits.audit",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "role",
            },
        ),
        migrations.CreateModel(
            name="Prompt",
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
                ("name", models.CharField(max_length=100, verbose_name="short name")),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="position",
                    ),
                ),
                ("asked", models.BooleanField(default=True, verbose_name="each person asks it")),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
            ],
            options={
                "verbose_name": "prompt",
                "verbose_name_plural": "prompts",
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalPromptText",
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
                    "text",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(5000)],
                        verbose_name="wording",
                    ),
                ),
                (
                    "from_wave",
                    models.PositiveSmallIntegerField(default=1, verbose_name="from wave"),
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
                    "amendment",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.designversion",
                        verbose_name="amendment",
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
                    "prompt",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.prompt",
                        verbose_name="prompt",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical prompt wording",
                "verbose_name_plural": "historical prompt wordings",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="PromptText",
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
                    "text",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(5000)],
                        verbose_name="wording",
                    ),
                ),
                (
                    "from_wave",
                    models.PositiveSmallIntegerField(default=1, verbose_name="from wave"),
                ),
                (
                    "amendment",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.designversion",
                        verbose_name="amendment",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
                (
                    "prompt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="texts",
                        to="audits.prompt",
                        verbose_name="prompt",
                    ),
                ),
            ],
            options={
                "verbose_name": "prompt wording",
                "verbose_name_plural": "prompt wordings",
            },
        ),
        migrations.CreateModel(
            name="ReferenceFact",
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
                (
                    "statement",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="statement",
                    ),
                ),
                ("source", models.CharField(max_length=500, verbose_name="source")),
                ("as_of", models.DateField(verbose_name="true as of")),
                (
                    "country",
                    models.CharField(blank=True, max_length=2, verbose_name="only in this country"),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, max_length=35, verbose_name="only in this language"
                    ),
                ),
                (
                    "amendment",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.designversion",
                        verbose_name="amendment",
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="superseded_by",
                        to="audits.referencefact",
                        verbose_name="supersedes",
                    ),
                ),
            ],
            options={
                "verbose_name": "reference fact",
                "verbose_name_plural": "reference facts",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalReferenceFact",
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
                (
                    "statement",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(2000)],
                        verbose_name="statement",
                    ),
                ),
                ("source", models.CharField(max_length=500, verbose_name="source")),
                ("as_of", models.DateField(verbose_name="true as of")),
                (
                    "country",
                    models.CharField(blank=True, max_length=2, verbose_name="only in this country"),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, max_length=35, verbose_name="only in this language"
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
                    "amendment",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.designversion",
                        verbose_name="amendment",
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
                    "supersedes",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="audits.referencefact",
                        verbose_name="supersedes",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical reference fact",
                "verbose_name_plural": "historical reference facts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Wave",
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
                ("number", models.PositiveSmallIntegerField(verbose_name="number")),
                ("starts_on", models.DateField(verbose_name="first day")),
                ("ends_on", models.DateField(verbose_name="last day")),
                (
                    "opened_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="opened at"),
                ),
                (
                    "closed_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="closed at"),
                ),
                (
                    "early_close_reason",
                    models.TextField(blank=True, verbose_name="why it closed early"),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="audits.audit"
                    ),
                ),
            ],
            options={
                "verbose_name": "wave",
                "verbose_name_plural": "waves",
                "ordering": ["number"],
            },
        ),
        migrations.AddConstraint(
            model_name="designversion",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("number"), name="one_version_of_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="entityname",
            constraint=models.UniqueConstraint(
                models.F("audit"),
                models.F("name"),
                models.F("script"),
                name="a_name_is_listed_once",
                violation_error_message="This name is listed already.",
            ),
        ),
        migrations.AddConstraint(
            model_name="language",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("tag"), name="a_language_is_listed_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("user"), models.F("role"), name="a_role_is_held_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="prompt",
            constraint=models.UniqueConstraint(
                models.F("audit"),
                models.F("name"),
                name="one_prompt_of_a_name",
                violation_error_message="Another prompt has this name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="prompttext",
            constraint=models.UniqueConstraint(
                models.F("prompt"),
                models.F("language"),
                condition=models.Q(("amendment", None)),
                name="one_wording_in_a_language",
            ),
        ),
        migrations.AddConstraint(
            model_name="wave",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("number"), name="one_wave_of_a_number"
            ),
        ),
    ]
