import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import panels.audits.models.audit
import sentinels.models.cycle


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("audits", "0001_initial"),
        ("fieldwork", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Escalation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="escalations",
                        to="audits.audit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alarm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("SA-1", "SA-1 Access anomaly"),
                            ("SA-2", "SA-2 Entity anomaly"),
                            ("SA-3", "SA-3 Language or locale anomaly"),
                            ("SA-4", "SA-4 Material fact anomaly"),
                            ("SA-5", "SA-5 Critical incident candidate"),
                            ("SA-6", "SA-6 Reference or prompt anomaly"),
                        ],
                        max_length=4,
                        verbose_name="type",
                    ),
                ),
                ("country", models.CharField(max_length=2, verbose_name="country")),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                ("raised_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("notified", models.BooleanField(default=False)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("DECIDED", "Decided by an escalation"),
                            ("LAPSED", "No valid observation raises it any longer"),
                            (
                                "AUDIT_FAULT",
                                "Caused by the audit’s reference facts, prompt or participant",
                            ),
                            ("EXPLAINED", "The cause is known, and needs no further sample"),
                        ],
                        max_length=11,
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alarms",
                        to="audits.audit",
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "escalation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alarms",
                        to="sentinels.escalation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrequencyRaise",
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
                ("country", models.CharField(max_length=2, verbose_name="country")),
                (
                    "frequency",
                    models.CharField(
                        choices=[
                            ("SF-0", "SF-0 Outside reach"),
                            ("SF-1", "SF-1 Once a cycle"),
                            ("SF-2", "SF-2 Periodic"),
                            ("SF-3", "SF-3 Every wave"),
                            ("SF-4", "SF-4 Incident monitoring"),
                        ],
                        max_length=4,
                        verbose_name="frequency class",
                    ),
                ),
                ("from_wave", models.PositiveSmallIntegerField(verbose_name="from wave")),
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
            ],
            options={
                "verbose_name": "raised frequency class",
                "verbose_name_plural": "raised frequency classes",
            },
        ),
        migrations.CreateModel(
            name="HistoricalCycle",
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
                    "period",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="waves from one periodic visit to the next",
                    ),
                ),
                (
                    "people_per_visit",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="people in a visit",
                    ),
                ),
                (
                    "people_per_incident_visit",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="people in a visit under incident monitoring",
                    ),
                ),
                (
                    "fallback_language",
                    models.CharField(blank=True, max_length=35, verbose_name="fallback language"),
                ),
                (
                    "priority_weights",
                    models.JSONField(
                        blank=True,
                        default=sentinels.models.cycle.equal_weights,
                        validators=[sentinels.models.cycle.validate_factors],
                        verbose_name="weights of the priority factors",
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
                "verbose_name": "historical sentinel cycle",
                "verbose_name_plural": "historical sentinel cycles",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalFrequencyRaise",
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
                ("country", models.CharField(max_length=2, verbose_name="country")),
                (
                    "frequency",
                    models.CharField(
                        choices=[
                            ("SF-0", "SF-0 Outside reach"),
                            ("SF-1", "SF-1 Once a cycle"),
                            ("SF-2", "SF-2 Periodic"),
                            ("SF-3", "SF-3 Every wave"),
                            ("SF-4", "SF-4 Incident monitoring"),
                        ],
                        max_length=4,
                        verbose_name="frequency class",
                    ),
                ),
                ("from_wave", models.PositiveSmallIntegerField(verbose_name="from wave")),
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
            ],
            options={
                "verbose_name": "historical raised frequency class",
                "verbose_name_plural": "historical raised frequency classes",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalPriority",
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
                ("country", models.CharField(max_length=2, verbose_name="country")),
                (
                    "factors",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        validators=[sentinels.models.cycle.validate_factors],
                        verbose_name="factors",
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
                "verbose_name": "historical priority",
                "verbose_name_plural": "historical priorities",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Priority",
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
                ("country", models.CharField(max_length=2, verbose_name="country")),
                (
                    "factors",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        validators=[sentinels.models.cycle.validate_factors],
                        verbose_name="factors",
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
                "verbose_name": "priority",
                "verbose_name_plural": "priorities",
                "ordering": ["country"],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lapsed_at", models.DateTimeField(null=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        help_text="Empty where a rule added it.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "alarm",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sightings",
                        to="sentinels.alarm",
                    ),
                ),
                (
                    "observation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sightings",
                        to="fieldwork.observation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("VALIDITY", "Validity check"),
                            ("RECODING", "Recoding the source"),
                            ("REPLICATION", "Independent replication"),
                            ("TARGETED", "Targeted sample"),
                            ("DECISION", "Decision"),
                            ("EARLY_END", "Early end"),
                        ],
                        max_length=11,
                    ),
                ),
                (
                    "details",
                    models.JSONField(help_text="What was found or fixed, as codes and numbers."),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "amendment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.designversion",
                    ),
                ),
                (
                    "escalation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="steps",
                        to="sentinels.escalation",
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
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        validators=[
                            django.core.validators.MaxLengthValidator(5000),
                            django.core.validators.ProhibitNullCharactersValidator(),
                        ]
                    ),
                ),
                (
                    "ended",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="note",
                        to="sentinels.alarm",
                    ),
                ),
                (
                    "sighting",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="note",
                        to="sentinels.sighting",
                    ),
                ),
                (
                    "step",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="note",
                        to="sentinels.step",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cycle",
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
                    "period",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="waves from one periodic visit to the next",
                    ),
                ),
                (
                    "people_per_visit",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="people in a visit",
                    ),
                ),
                (
                    "people_per_incident_visit",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            panels.audits.models.audit.finite,
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="people in a visit under incident monitoring",
                    ),
                ),
                (
                    "fallback_language",
                    models.CharField(blank=True, max_length=35, verbose_name="fallback language"),
                ),
                (
                    "priority_weights",
                    models.JSONField(
                        blank=True,
                        default=sentinels.models.cycle.equal_weights,
                        validators=[sentinels.models.cycle.validate_factors],
                        verbose_name="weights of the priority factors",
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
                "verbose_name": "sentinel cycle",
                "verbose_name_plural": "sentinel cycles",
                "default_related_name": "sentinel_cycles",
                "constraints": [
                    models.UniqueConstraint(models.F("audit"), name="one_cycle_in_an_audit")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="escalation",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("number"), name="one_escalation_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="alarm",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("number"), name="one_alarm_of_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="alarm",
            constraint=models.UniqueConstraint(
                models.F("audit"),
                models.F("type"),
                models.F("country"),
                models.F("language"),
                condition=models.Q(("ending", "")),
                name="one_open_alarm_in_a_place",
            ),
        ),
        migrations.AddConstraint(
            model_name="alarm",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("ending", ""),
                    ("escalation__isnull", False),
                    models.Q(("type", "SA-5"), _negated=True),
                    _connector="OR",
                ),
                name="a_critical_alarm_ends_in_an_escalation",
            ),
        ),
        migrations.AddConstraint(
            model_name="priority",
            constraint=models.UniqueConstraint(
                models.F("audit"), models.F("country"), name="one_priority_a_country"
            ),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(
                models.F("escalation"), models.F("kind"), name="a_step_is_taken_once"
            ),
        ),
    ]
