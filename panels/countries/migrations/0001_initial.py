import django.core.validators
import django.db.models.deletion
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
            name="HistoricalCell",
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
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "population",
                    models.PositiveBigIntegerField(
                        validators=[django.core.validators.MaxValueValidator(10000000000)],
                        verbose_name="population",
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
                "verbose_name": "historical frame cell",
                "verbose_name_plural": "historical frame cells",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalCountry",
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
                ("code", models.CharField(max_length=2, verbose_name="country")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("CE-0", "CE-0 Access unknown"),
                            ("CE-1", "CE-1 Outside native reach"),
                            ("CE-2", "CE-2 Restricted access"),
                            ("CE-3", "CE-3 Eligible for sentinel observation"),
                            ("CE-4", "CE-4 Eligible for population estimation"),
                            ("CE-5", "CE-5 Eligible for a country estimate"),
                        ],
                        default="CE-0",
                        max_length=4,
                        verbose_name="status",
                    ),
                ),
                (
                    "population",
                    models.PositiveBigIntegerField(
                        validators=[django.core.validators.MaxValueValidator(10000000000)],
                        verbose_name="eligible population",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="source of the population"
                    ),
                ),
                (
                    "residents",
                    models.PositiveBigIntegerField(
                        blank=True, null=True, verbose_name="whole population"
                    ),
                ),
                ("share", models.FloatField(blank=True, null=True, verbose_name="eligible share")),
                (
                    "share_source",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="source of the share"
                    ),
                ),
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
                        default="SF-1",
                        max_length=4,
                        verbose_name="frequency class",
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
                "verbose_name": "historical country",
                "verbose_name_plural": "historical countries",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Cell",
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
                ("language", models.CharField(max_length=35, verbose_name="language")),
                (
                    "population",
                    models.PositiveBigIntegerField(
                        validators=[django.core.validators.MaxValueValidator(10000000000)],
                        verbose_name="population",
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
                "verbose_name": "frame cell",
                "verbose_name_plural": "frame cells",
                "ordering": ["country", "language"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"),
                        models.F("country"),
                        models.F("language"),
                        name="a_cell_is_listed_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Country",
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
                ("code", models.CharField(max_length=2, verbose_name="country")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("CE-0", "CE-0 Access unknown"),
                            ("CE-1", "CE-1 Outside native reach"),
                            ("CE-2", "CE-2 Restricted access"),
                            ("CE-3", "CE-3 Eligible for sentinel observation"),
                            ("CE-4", "CE-4 Eligible for population estimation"),
                            ("CE-5", "CE-5 Eligible for a country estimate"),
                        ],
                        default="CE-0",
                        max_length=4,
                        verbose_name="status",
                    ),
                ),
                (
                    "population",
                    models.PositiveBigIntegerField(
                        validators=[django.core.validators.MaxValueValidator(10000000000)],
                        verbose_name="eligible population",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="source of the population"
                    ),
                ),
                (
                    "residents",
                    models.PositiveBigIntegerField(
                        blank=True, null=True, verbose_name="whole population"
                    ),
                ),
                ("share", models.FloatField(blank=True, null=True, verbose_name="eligible share")),
                (
                    "share_source",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="source of the share"
                    ),
                ),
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
                        default="SF-1",
                        max_length=4,
                        verbose_name="frequency class",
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
                "verbose_name": "country",
                "verbose_name_plural": "countries",
                "ordering": ["code"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("audit"), models.F("code"), name="a_country_is_listed_once"
                    )
                ],
            },
        ),
    ]
