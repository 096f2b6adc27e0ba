from django import template

from languages.assessments.model_made import model_made_notice

register = template.Library()
register.simple_tag(model_made_notice)
