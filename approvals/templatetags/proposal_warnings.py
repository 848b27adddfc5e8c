from django import template

from approvals.warnings import warnings_about

register = template.Library()
register.filter(warnings_about)
