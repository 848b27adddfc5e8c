"""A template's HTML, blank or filled, as a page that runs nothing, loads nothing and leads nowhere."""

import re

import nh3
from django.utils.html import format_html
from django.utils.safestring import mark_safe

# Past this, rendering takes seconds or gigabytes.
MOST_TAGS_TIMES_LENGTH = 30_000_000
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_PAGE = (
    '<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="{}">'
    '<meta name="viewport" content="width=device-width"><title>{}</title><style>{}</style>{}'
)
_STYLE = (
    "body { margin: 1rem; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word }"
    "table { border-collapse: collapse } th, td { padding: .25rem .5rem }"
)
_LOGIC = re.compile(r"\{%[^{}]*%\}")
_TABLE_LAYOUT = ("align", "valign", "width", "height", "bgcolor", "colspan", "rowspan")
_sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"style", "main", "section", "font", "tfoot", "address"},
    clean_content_tags={"script", "title"},
    attributes={"*": {"style", "class", "id", "alt", *_TABLE_LAYOUT}},
)


def is_too_much_html(body: str) -> bool:
    """HTML repeats each tag left open in every paragraph that follows."""
    return body.count("<") * len(body) > MOST_TAGS_TIMES_LENGTH


def as_blank_page(body: str) -> str:
    """Without its conditions and loops, so that every branch shows once."""
    return as_page(_LOGIC.sub(" ", body))


def as_page(html: str, title: str = "") -> str:
    return format_html(_PAGE, POLICY, title, mark_safe(_STYLE), mark_safe(_sanitiser.clean(html)))
