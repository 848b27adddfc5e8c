from django import template
from django.utils.translation import ngettext

from records.formatting import field_label, format_amounts
from records.shapes.totals import Sum

register = template.Library()
register.filter(field_label)

CURRENCIES_SHOWN = 12


@register.filter
def money(total: Sum) -> str:
    """Each currency apart, as in “€120.00 · $7.00”."""
    amounts = format_amounts(total.amounts)
    if (others := len(amounts) - CURRENCIES_SHOWN) > 0:
        text = ngettext("%(count)d more currency", "%(count)d more currencies", others)
        amounts[CURRENCIES_SHOWN:] = [text % {"count": others}]
    return " · ".join(amounts)
