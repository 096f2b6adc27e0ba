from hashlib import sha256

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def separate_arrivals(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Arrivals who held a place in turn shared its participant. It stays with the last of them.

    A claim could expire only while its place had no answer, so the others have none.
    """
    claims, entry_links, participants = (
        apps.get_model("fieldwork", name).objects for name in ("Claim", "EntryLink", "Participant")
    )
    for key in list(claims.order_by("pk").values_list("pk", flat=True)):
        claim = claims.select_related("assignment__participant", "assignment__slot").get(pk=key)
        place, slot = claim.assignment, claim.assignment.slot
        if claim.expired:
            # Not random: a site and its restored backup must give one person the same pseudonym.
            mark = sha256(f"{place.participant.pseudonym} {key}".encode()).hexdigest()
            claim.participant = participants.create(
                audit_id=claim.audit_id, pseudonym=f"P-{mark[:14].upper()}"
            )
        else:
            claim.participant, claim.place = place.participant, place
            claim.revoked = claim.link_version != place.link_version
        links = entry_links.filter(
            wave=slot.wave_id, panel=slot.panel, country=slot.country, language=slot.language
        ).order_by("pk")
        claim.entry = links.exclude(revoked_at__lt=claim.claimed_at).first() or links.last()
        claim.save()


def mark_replaced_finishers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    wordings = apps.get_model("audits.PromptText").objects
    after_an_answer = apps.get_model("fieldwork.Replacement").objects.exclude(reason="NO_RESPONSE")
    for replacement in after_an_answer.select_related("assignment__slot"):
        place, slot = replacement.assignment, replacement.assignment.slot
        sent = slot.observations.filter(participant=place.participant_id)
        asked = wordings.filter(
            audit=slot.audit_id, language=slot.language, prompt__asked=True
        ).values("prompt")
        if (
            sent.filter(outcome="ACCESS_FAILURE").exists()
            or sent.count() >= asked.distinct().count()
        ):
            replacement.finished = True
            replacement.save(update_fields=["finished"])


def check_constraints(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """PostgreSQL alters no table whose checks are still due."""
    editor.connection.check_constraints([apps.get_model("fieldwork.Claim")._meta.db_table])


class Migration(migrations.Migration):
    dependencies = [
        ("audits", "0001_initial"),
        ("fieldwork", "0003_derived_from_answers"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedId",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="link_name",
            field=models.CharField(
                blank=True,
                help_text="The pseudonym in its links, if it has another now.",
                max_length=100,
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="entry",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="fieldwork.entrylink",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="participant",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="claim",
                to="fieldwork.participant",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="place",
            field=models.OneToOneField(
                help_text="Empty once it has gone to someone else.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="arrival",
                to="fieldwork.assignment",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="revoked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entrylink",
            name="complete_url",
            field=models.CharField(
                blank=True,
                help_text="For people who have finished.",
                max_length=2000,
                validators=[
                    django.core.validators.URLValidator(
                        ["http", "https"],
                        message="Give a whole address that starts with https or http.",
                    ),
                    django.core.validators.RegexValidator(
                        "\\{(?!id\\})|\\{\\{|\\[%?\\w+%?\\]",
                        "Write {id} where the vendor’s id for the person belongs, and no other placeholder.",
                        inverse_match=True,
                    ),
                ],
                verbose_name="return address after finishing",
            ),
        ),
        migrations.AddField(
            model_name="entrylink",
            name="fixed_code",
            field=models.CharField(
                blank=True,
                help_text="If this is empty, each person who finishes gets a code of their own.",
                max_length=100,
                verbose_name="completion code for everyone",
            ),
        ),
        migrations.AddField(
            model_name="entrylink",
            name="full_url",
            field=models.CharField(
                blank=True,
                help_text="For people who find no slot free, the wave closed or the link revoked.",
                max_length=2000,
                validators=[
                    django.core.validators.URLValidator(
                        ["http", "https"],
                        message="Give a whole address that starts with https or http.",
                    ),
                    django.core.validators.RegexValidator(
                        "\\{(?!id\\})|\\{\\{|\\[%?\\w+%?\\]",
                        "Write {id} where the vendor’s id for the person belongs, and no other placeholder.",
                        inverse_match=True,
                    ),
                ],
                verbose_name="return address when there is no room",
            ),
        ),
        migrations.AddField(
            model_name="entrylink",
            name="repeat_url",
            field=models.CharField(
                blank=True,
                help_text="For people whose id has taken part already.",
                max_length=2000,
                validators=[
                    django.core.validators.URLValidator(
                        ["http", "https"],
                        message="Give a whole address that starts with https or http.",
                    ),
                    django.core.validators.RegexValidator(
                        "\\{(?!id\\})|\\{\\{|\\[%?\\w+%?\\]",
                        "Write {id} where the vendor’s id for the person belongs, and no other placeholder.",
                        inverse_match=True,
                    ),
                ],
                verbose_name="return address for an id used before",
            ),
        ),
        migrations.AddField(
            model_name="replacement",
            name="finished",
            field=models.BooleanField(default=False, help_text="They had nothing left to answer."),
        ),
        migrations.AlterField(
            model_name="replacement",
            name="reason",
            field=models.CharField(
                choices=[
                    ("NO_RESPONSE", "Did not respond"),
                    ("STOPPED", "Stopped before the last prompt"),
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
        migrations.RunPython(separate_arrivals),
        migrations.RunPython(mark_replaced_finishers),
        migrations.RunPython(check_constraints),
        migrations.RemoveField(model_name="claim", name="expired"),
        migrations.AlterField(
            model_name="claim",
            name="entry",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="fieldwork.entrylink",
            ),
        ),
        migrations.AlterField(
            model_name="claim",
            name="participant",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="claim",
                to="fieldwork.participant",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                models.F("audit"),
                django.db.models.functions.text.Lower("vendor_id"),
                name="claims_by_folded_id",
            ),
        ),
    ]
