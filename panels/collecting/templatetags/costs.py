from django import template

from panels.collecting.connections.costs import in_dollars

register = template.Library()
register.filter("dollars", in_dollars)
