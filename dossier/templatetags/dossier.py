"""A file's text as the admin shows it. Agents write this text, so none of it may run or load anything."""

import re
from contextlib import suppress
from typing import Any

import nh3
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from dossier.names import with_labels
from dossier.skills import description_of, without_front_matter
from office.jsontext import is_too_deep, parse_json

register = template.Library()

# Past these, rendering takes seconds or gigabytes, and the text is shown as it was typed.
MOST_MARKDOWN_WORK = 25_000
MOST_TAGS_TIMES_LENGTH = 30_000_000
_MARK = re.compile(r"[\n\r\[*_~`<>&\\]|[-+.)](?<!\w[-+.)])[ \t]|\d[.)][ \t]")

# Raw HTML shows as text, and an image as a link: loading one would tell its host what the owner reads.
# A link's definition shows too: it can hide a comment, and be repeated without bound.
_markdown = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable(["image", "reference"])
)
_sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img", "area", "map"},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="noopener noreferrer nofollow",
)
_FRAME_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TABLE_LAYOUT = ("align", "valign", "width", "height", "bgcolor", "colspan", "rowspan")
_frame_sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"style", "main", "section", "font", "tfoot", "address"},
    clean_content_tags={"script", "title"},
    attributes={"*": {"style", "class", "id", "alt", *_TABLE_LAYOUT}},
)


@register.filter
def markdown(body: str) -> SafeString:
    text = without_front_matter(body) if description_of(body) else body
    if _work_to_render(text) > MOST_MARKDOWN_WORK:
        return format_html('<pre class="typed">{}</pre>', text)
    return mark_safe(f'<div class="markdown">{_sanitiser.clean(_markdown.render(text))}</div>')


def _work_to_render(text: str) -> int:
    """Counted in marks. Short rows are filled to their table's width; a quote scans to its block's end."""
    work = len(_MARK.findall(text))
    for block in text.split("\n\n"):
        rows = re.split("[\r\n]", block)
        work += len(rows) * max(row.count("|") for row in rows) + len(rows) * block.count(">") // 50
    return work


@register.inclusion_tag("dossier/rendered.html")
def rendered(path: str, body: str) -> dict[str, Any]:
    """Markdown rendered, JSON by field, a template in a sandboxed frame, anything else as it is."""
    key = path.lower()
    if key.endswith(".md"):
        return {"markdown": body, "description": description_of(body)}
    is_template = key.startswith("templates/") and key.endswith(".html")
    # HTML repeats each tag left open in every paragraph that follows.
    if is_template and body.count("<") * len(body) <= MOST_TAGS_TIMES_LENGTH:
        policy = f'<meta http-equiv="Content-Security-Policy" content="{_FRAME_POLICY}">'
        return {"frame": f"<!DOCTYPE html>{policy}{_frame_sanitiser.clean(body)}"}
    if key.endswith(".json"):
        # A merge, or a site's file, may not be valid.
        with suppress(ValueError):
            if isinstance(document := parse_json(body), dict) and not is_too_deep(document):
                return {"document": with_labels(path, document), "text": body}
    return {"text": body}
