"""A file's text as the admin shows it. Agents write this text, so none of it may run or load anything."""

import re
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from dossier.front_matter import as_yaml, front_matter_of, without_front_matter
from dossier.links.showing import Owner, Reader, with_addresses
from dossier.markdown import is_too_much_work, render_with_anchors, sanitiser
from dossier.names import with_labels
from dossier.templating.filling import is_template, template_warnings
from dossier.templating.frame import as_blank_page, is_too_much_html
from office.jsontext import is_too_deep, object_in

register = template.Library()


@register.filter
def markdown(body: str, path: str = "", reader: Reader | None = None) -> SafeString:
    """All but the front matter. Its links to files are the owner's, and with no `path` they lead nowhere."""
    text = without_front_matter(body)
    if is_too_much_work(text):
        return format_html('<pre class="typed">{}</pre>', text)
    html = render_with_anchors(with_addresses(path, text, reader or (Owner() if path else Reader())))
    return mark_safe(f'<div class="markdown">{sanitiser.clean(html)}</div>')


def _front_matter(body: str) -> dict[str, Any]:
    """As fields, or as it was typed where they would leave some of it out."""
    text = front_matter_of(body) or ""
    fields = {}
    for name, value in (as_yaml(text) or {}).items():
        values = value if isinstance(value, list) else [value]
        # An alias (*name) can repeat a value without bound.
        if "*" in text or not all(isinstance(each, str) for each in values):
            return {"head": text}
        fields[name] = ", ".join(values)
    return {"head_fields": fields} if fields and not re.search(r"(^|\s)#", text) else {"head": text}


@register.inclusion_tag("dossier/rendered.html")
def rendered(path: str, body: str, reader: Reader | None = None) -> dict[str, Any]:
    """Markdown rendered, JSON by field, a template in a sandboxed frame, anything else as it is."""
    key = path.lower()
    if key.endswith(".md"):
        return {"markdown": markdown(body, path, reader), **_front_matter(body)}
    if is_template(path) and not is_too_much_html(body):
        return {"frame": as_blank_page(body)}
    # A merge, or a site's file, may not be valid.
    if key.endswith(".json") and (document := object_in(body)) is not None and not is_too_deep(document):
        return {"document": with_labels(path, document), "text": body}
    return {"text": body}


@register.simple_tag
def template_problem(path: str, body: str) -> SafeString:
    messages = ([warning["message"]] for warning in template_warnings({path: body}))
    return format_html_join("", '<p class="notice warning">{}</p>', messages)
