"""Markdown as the admin shows it. Agents write this text, so none of it may run or load anything."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.translation import gettext
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from office.text import fold

# Past this, rendering takes seconds or gigabytes, and the text is shown as it was typed.
MOST_WORK = 25_000
# The address given to a broken link, which then shows without one.
NOWHERE = "/nowhere"
# Starts every heading's id, so that none can be one of the admin's own.
_ANCHOR = "h_"
_MARK = re.compile(r"[\n\r\[*_~`<>&\\]|[-+.)](?<!\w[-+.)])[ \t]|\d[.)][ \t]")

# Raw HTML shows as text, and an image as a link: loading one would tell its host what the owner reads.
# A link's definition shows too: it can hide a comment, and be repeated without bound.
parser = (
    MarkdownIt("commonmark", {"html": False, "breaks": True, "tasklists": True})
    .enable(["table", "strikethrough"])
    .disable("reference")
)


def _image_as_a_link(renderer: RendererHTML, tokens: Sequence[Token], index: int, *context: Any) -> str:
    image = tokens[index]
    label = renderer.renderInlineAsText(image.children, *context) or gettext("Image")
    # Links don't nest, and the one around it is where its author meant the reader to go.
    if image.meta.get("is_in_a_link"):
        return escape(label)
    return format_html('<a href="{}">{}</a>', image.attrGet("src"), label)


def _mark_linked_images(state: StateCore) -> None:
    for block in state.tokens:
        depth = 0
        for token in block.children or ():
            depth += token.nesting if token.tag == "a" else 0
            if token.type == "image":
                token.meta["is_in_a_link"] = depth > 0


parser.core.ruler.push("linked_images", _mark_linked_images)
parser.add_render_rule("image", _image_as_a_link)


def _unless_broken(_tag: str, name: str, value: str) -> str | None:
    return None if name == "href" and value.partition("#")[0] == NOWHERE else value


sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img", "area", "map"} | {"input"},
    # The only input is a task's box.
    attributes=nh3.ALLOWED_ATTRIBUTES
    | {"input": {"checked"}}
    | {f"h{level}": {"id"} for level in range(1, 7)},
    set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
    attribute_filter=_unless_broken,
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="noopener noreferrer nofollow",
)


def anchor_of(heading: str) -> str:
    """Letters and digits alone, since each tool writes a heading's spaces and signs its own way in a link."""
    return _ANCHOR + "".join(filter(str.isalnum, fold(heading.removeprefix(_ANCHOR))))


def render_with_anchors(text: str) -> str:
    """A heading that comes again is numbered from 1, as on GitHub."""
    tokens = parser.parse(text)
    seen: Counter[str] = Counter()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            anchor = anchor_of("".join(child.content for child in inline.children or ()))
            opening.attrSet("id", f"{anchor}{seen[anchor] or ''}")
            seen[anchor] += 1
    return str(parser.renderer.render(tokens, parser.options, {}))


def is_too_much_work(text: str, times: int = 1) -> bool:
    """Counted in marks. Short rows are filled to their table's width; a quote scans to its block's end."""
    work = len(_MARK.findall(text))
    for block in text.split("\n\n"):
        rows = re.split("[\r\n]", block)
        work += len(rows) * max(row.count("|") for row in rows) + len(rows) * block.count(">") // 50
    return work * times > MOST_WORK
