import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('audits', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='LoadedStudy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('card_json', models.TextField()),
                ('file', models.FileField(upload_to='studies')),
                ('digest', models.CharField(help_text='SHA-256 of the file', max_length=64)),
                ('loaded_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('audit', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='loaded_study', to='audits.audit')),
                ('loaded_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('digest'), django.db.models.functions.comparison.Coalesce('loaded_by', 0, output_field=models.BigIntegerField()), name='a_study_is_loaded_once')],
            },
        ),
        migrations.CreateModel(
            name='PublishedCard',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('card_json', models.TextField()),
                ('version', models.PositiveIntegerField()),
                ('digest', models.CharField(help_text='SHA-256 of card.json as it is served', max_length=64)),
                ('published_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='cards', to='audits.audit')),
                ('published_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['version'],
                'constraints': [models.UniqueConstraint(models.F('audit'), models.F('version'), name='one_card_of_a_version')],
            },
        ),
    ]
