from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audits", "0002_invitation_mail")]

    operations = [
        migrations.AddField(
            model, "method_version", models.PositiveSmallIntegerField(default=1, editable=False)
        )
        for model in ("audit", "historicalaudit")
    ]
