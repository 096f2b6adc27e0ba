from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.choices import country_choices
from panels.audits.models import Audit
from panels.core.codes import choices
from panels.core.forms import LeftToTheAction, RequiredText, lines, offer, optional_choice
from panels.core.lengths import longest
from panels.core.names import country_name, named_choices
from panels.fieldwork.models import Observation
from panels.method.figures import escalations
from panels.method.vocabulary import AlarmEnding, AlarmSource, EventFinding
from sentinels.alarms import escalating, samples
from sentinels.models import Escalation

LONGEST_ID = longest(Observation, "code")
EARLY_ENDINGS = [ending for ending in AlarmEnding if ending != AlarmEnding.DECIDED]
PREVALENCES = (0.5, 0.2, 0.1, 0.05, 0.02, 0.01)


class Evidence(RequiredText):
    def __init__(self, help_text: Any) -> None:
        super().__init__(label=_("Evidence"), help_text=help_text, widget=lines(3))


class Checklist(LeftToTheAction, forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple


class InboxFilter(forms.Form):
    state = optional_choice(
        _("State"), [("escalated", _("In an escalation")), ("ended", _("Ended"))], _("Open")
    )
    type = optional_choice(_("Type"), choices(escalations.BY_SEVERITY))
    country = optional_choice(_("Country"))

    def __init__(self, data: Any, audit: Audit) -> None:
        super().__init__(data)
        offer(self, country=country_choices(audit, eligible=True))


class RaiseForm(forms.Form):
    observation = forms.CharField(label=_("Id of the observation"), max_length=LONGEST_ID)
    kind = forms.ChoiceField(
        label=_("Type"), choices=choices(escalations.BY_SEVERITY), widget=forms.RadioSelect
    )
    evidence = Evidence(_("What is wrong in it?"))


class EndForm(forms.Form):
    ending = forms.ChoiceField(
        label=_("Why does it end?"),
        help_text=_("The card will show this."),
        choices=choices(EARLY_ENDINGS),
        widget=forms.RadioSelect,
    )
    evidence = Evidence(_("What did you look at, and what did it show?"))


class ValidityForm(forms.Form):
    checked = Checklist(
        label=_("For each observation above"), choices=list(escalating.CHECKLIST.items())
    )
    evidence = Evidence(_("What did you look at, such as screenshots or the participant’s place?"))


class StepForm(forms.Form):
    """Its fields are named as its action's arguments."""

    def __init__(self, escalation: Escalation, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.adapt(escalation)

    def adapt(self, escalation: Escalation) -> None:
        """Leave out what does not apply to this escalation."""


class EarlyEndForm(StepForm, EndForm):
    pass


class RecodingForm(StepForm):
    source = forms.ChoiceField(
        label=_("Where does the problem most likely come from?"),
        choices=choices(AlarmSource),
        widget=forms.RadioSelect,
    )
    evidence = Evidence(_("What did the prompt and the reference facts show when you read them?"))


class ReplicationForm(StepForm):
    people = forms.IntegerField(
        label=_("New people in each country and language"),
        help_text=_("From 2 to 50. Their slots are drawn now, before anyone has answered."),
        initial=escalating.REPLICATION_DEFAULT,
    )
    evidence = Evidence(_("How will you find people who have not taken part?"))

    def adapt(self, escalation: Escalation) -> None:
        if not samples.sampling_wave(escalation.audit):
            del self.fields["people"]
            hint = _("What else supports the event, or speaks against it?")
            self.fields["evidence"].help_text = hint


class TargetedForm(StepForm):
    prevalence = forms.TypedChoiceField(
        label=_("How common do you expect it to be?"),
        help_text=_("The rarer the event, the more people it takes to meet it."),
        coerce=lambda value: None if value == "none" else float(value),
        widget=forms.RadioSelect,
    )
    evidence = Evidence(_("Why this size, or why no sample?"))

    def adapt(self, escalation: Escalation) -> None:
        sizes = []
        if samples.sampling_wave(escalation.audit):
            label = gettext("1 in %(people)s people: draw %(slots)s slots")
            options = samples.targeted_cells(escalation, *PREVALENCES)
            for prevalence, cells in zip(PREVALENCES, options, strict=True):
                numbers = {"people": round(1 / prevalence), "slots": intcomma(sum(cells.values()))}
                sizes.append((str(prevalence), label % numbers))
        offer(self, prevalence=[*sizes, ("none", _("Draw no targeted sample"))])


class DecisionForm(StepForm):
    finding = forms.ChoiceField(
        label=_("The event"), choices=choices(EventFinding), widget=forms.RadioSelect
    )
    country_rates = forms.MultipleChoiceField(
        label=_("Country rate"),
        help_text=_(
            "Tick a country to state its score as the measure of this problem. "
            "It needs a pattern there, and a score that it has earned."
        ),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    critical_effect = forms.TypedChoiceField(
        label=_("Critical conformance effect"),
        help_text=_("One confirmed Critical event can be enough, however rare it is."),
        choices=[("yes", _("It affects conformance")), ("no", _("It does not"))],
        coerce=lambda value: value == "yes",
        widget=forms.RadioSelect,
    )
    evidence = Evidence(_("What does the decision rest on?"))

    def adapt(self, escalation: Escalation) -> None:
        countries = {alarm.country for alarm in escalation.alarms.all()}
        offer(self, country_rates=named_choices(countries, country_name))
        if not samples.is_critical(escalation):
            del self.fields["critical_effect"]
