import re
import unicodedata
from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from office.diffs import by_field, is_long, word_diff

register = template.Library()

_UNUSUAL = re.compile(r"[^\n\t -~\u00a0-\u00ac\u00ae-\u024f]")
# Letters and marks that take no room: fillers, joiners, and variation selectors that can encode any text.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0e\uffa0\U000e0100-\U000e01ef]"
)
_GAP = re.compile(r"\s{8,}")
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Co", "Cn", "Cs", "Zl", "Zp"}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<span class="material-symbols-outlined" aria-hidden="true">{}</span>', name)


@register.filter
def reveal(text: str) -> SafeString:
    """Escapes the text and spells out what the eye would miss, since it can carry instructions."""
    return mark_safe(_GAP.sub(_close_gap, _UNUSUAL.sub(_spell_out, escape(text))))


def _spell_out(match: re.Match[str]) -> str:
    character = match[0]
    if unicodedata.category(character) in _UNSEEN_CATEGORIES or _BLANKS.match(character):
        return f'<span class="invisible-character">U+{ord(character):04X}</span>'
    return character


def _close_gap(match: re.Match[str]) -> str:
    """A screenful of blanks would make the reader think that the text ends there."""
    gap = match[0]
    if gap.count("\n") < 8 and len(gap) < 200:
        return gap
    return f'<span class="invisible-character">{len(gap)} × ␣</span>\n'


@register.inclusion_tag("office/diff.html")
def diff(before: str, after: str, elsewhere: str = "") -> dict[str, Any]:
    """A page that lists many changes gives, as `elsewhere`, the address at which a long one is shown."""
    if elsewhere and is_long(before, after):
        return {"elsewhere": elsewhere}
    return {"stretches": word_diff(before, after) if before != after else []}


@register.inclusion_tag("office/field_diff.html")
def field_diff(before: Any, after: Any) -> dict[str, Any]:
    """The fields that differ between two JSON objects."""
    old, new = (by_field(value) if value else {} for value in (before, after))
    names = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    return {"changes": [(name, old.get(name), new.get(name)) for name in names]}


@register.inclusion_tag("office/fields.html")
def fields(value: Any) -> dict[str, Any]:
    return {"fields": list(by_field(value).items())}
