"""A file's changes as a reader sees them, over the exact source, which opens when reading would miss some."""

import re
from collections import Counter
from html import unescape
from typing import Any

import nh3
from django import template
from django.utils.html import escape

from dossier.front_matter import without_front_matter
from dossier.markdown import is_too_much_work, parser
from dossier.markdown_diff import passages
from dossier.names import with_labels
from dossier.templatetags.dossier import rendered
from dossier.templating.frame import is_too_much_html
from office.diffs import by_field, is_long, word_diff
from office.jsontext import is_too_deep, object_in
from office.templatetags.office import reveal

register = template.Library()

RENDERINGS_IN_A_DIFF = 4
# The page waits for those renderings, so a longer text shows its source alone.
LONGEST_RENDERED = 50_000
_WORD = re.compile(r"[^\W_]+")
_TAG = re.compile(r"<[^<>]*>")
_LINK = re.compile(r"<a [^<>]*>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LIST_NUMBER = re.compile(r"^ *(\d{1,9})[.)] ", re.MULTILINE)
_text_alone = nh3.Cleaner(tags=set())
Shown = dict[str, Any]


@register.inclusion_tag("dossier/changes.html")
def changes(path: str, before: str, after: str, among: int = 1, elsewhere: str = "") -> Shown:
    """The `among` files of one page share what rendering may cost. `elsewhere` is as for `diff`."""
    if elsewhere and is_long(before, after):
        return {"before": before, "after": after, "elsewhere": elsewhere}
    shown: Shown = {}
    match path.lower().rpartition(".")[2] if before != after else "":
        case "md":
            shown = _as_markdown(before, after, among)
        case "json":
            shown = _as_fields(path, before, after)
        case "html":
            shown = _as_page(path, before, after)
    changed = [
        piece.text for stretch in word_diff(before, after) for piece in stretch.pieces if piece.kind != "same"
    ]
    hides_something = (
        shown.get("hides_something")
        or _COMMENT.findall(before) != _COMMENT.findall(after)
        or any(reveal(text) != escape(text) for text in changed)
    )
    context = {"path": path, "before": before, "after": after, "is_rendered": bool(shown)}
    return {**shown, **context, "hides_something": hides_something}


def _as_markdown(before: str, after: str, among: int) -> Shown:
    old, new = without_front_matter(before), without_front_matter(after)
    times = max(among, RENDERINGS_IN_A_DIFF)
    if any(len(text) > LONGEST_RENDERED or is_too_much_work(text, times) for text in (old, new)):
        return {}
    heads = [whole.removesuffix(text).strip("-\n") for whole, text in ((before, old), (after, new))]
    marked = passages(old, new)
    is_marked = any(re.search("<ins>|<del>", passage.html) for passage in marked)
    return {
        "heads": heads if heads[0] != heads[1] else None,
        "passages": marked,
        "hides_something": _hidden_in_markdown(old) != _hidden_in_markdown(new)
        or (old != new and not is_marked),
    }


def _hidden_in_markdown(text: str) -> object:
    html = parser.render(text)
    words = _words(_LIST_NUMBER.sub("", text)) - _words(unescape(_TAG.sub(" ", html)))
    # A list is shown counting up, whatever its own numbers.
    numbers = set(map(int, _LIST_NUMBER.findall(text)))
    return _LINK.findall(html), words, {number for number in numbers - {1} if number - 1 not in numbers}


def _as_fields(path: str, before: str, after: str) -> Shown:
    # A merge, or a site's file, may not be valid.
    old, new = object_in(before or "{}"), object_in(after or "{}")
    if old is None or new is None or is_too_deep(old) or is_too_deep(new):
        return {}
    hides = (
        _hidden_in_json(before, old) != _hidden_in_json(after, new)
        or by_field(old) == by_field(new)
        or _differs_unseen(old, new)
    )
    return {"documents": [with_labels(path, old), with_labels(path, new)], "hides_something": hides}


def _hidden_in_json(text: str, document: dict[str, Any]) -> object:
    """A key that is given twice shows once."""
    return _words(text) - _words(" ".join(f"{name} {value}" for name, value in by_field(document).items()))


def _differs_unseen(old: Any, new: Any) -> bool:
    """`false` and `"false"` read the same."""
    if isinstance(old, dict) and isinstance(new, dict):
        return any(_differs_unseen(old[key], new[key]) for key in old.keys() & new.keys())
    return old != new and by_field(old) == by_field(new)


def _as_page(path: str, before: str, after: str) -> Shown:
    if is_too_much_html(before) or is_too_much_html(after):
        return {}
    texts = old, new = _text_of_page(before), _text_of_page(after)
    hidden = [
        (_TAG.findall(page), _words(page) - _words(text)) for page, text in ((before, old), (after, new))
    ]
    # A script can change by a sign alone, or by the order of its words.
    is_all_in_text = _changed(unescape(before), unescape(after)) == _changed(old, new)
    return {
        "has_preview": bool(after) and "frame" in rendered(path, after),
        "texts": texts,
        "hides_something": hidden[0] != hidden[1] or old == new or not is_all_in_text,
    }


def _changed(before: str, after: str) -> list[str]:
    """What was removed, then what was added, without spaces."""
    pieces = [piece for stretch in word_diff(before, after) for piece in stretch.pieces]
    return [
        "".join(word for piece in pieces if piece.kind == kind for word in piece.text.split())
        for kind in ("removed", "added")
    ]


def _text_of_page(html: str) -> str:
    spaced = re.sub(r"</(?:p|div|li|tr|h\d|title)>|<br", r"\n\g<0>", html).replace("</t", " </t")
    lines = (" ".join(line.split()) for line in unescape(_text_alone.clean(spaced)).split("\n"))
    return "\n".join(filter(None, lines))


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text))
