"""Markdown as the admin shows it. Agents write this text, so none of it may run or load anything."""

import re

import nh3
from markdown_it import MarkdownIt

# Past this, rendering takes seconds or gigabytes, and the text is shown as it was typed.
MOST_WORK = 25_000
# The address given to a broken link, which then shows without one.
NOWHERE = "/nowhere"
_MARK = re.compile(r"[\n\r\[*_~`<>&\\]|[-+.)](?<!\w[-+.)])[ \t]|\d[.)][ \t]")

# Raw HTML shows as text, and an image as a link: loading one would tell its host what the owner reads.
# A link's definition shows too: it can hide a comment, and be repeated without bound.
parser = (
    MarkdownIt("commonmark", {"html": False, "breaks": True, "tasklists": True})
    .enable(["table", "strikethrough"])
    .disable(["image", "reference"])
)


def _unless_broken(_tag: str, name: str, value: str) -> str | None:
    return None if name == "href" and value.partition("#")[0] == NOWHERE else value


sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img", "area", "map"} | {"input"},
    # The only input is a task's box.
    attributes=nh3.ALLOWED_ATTRIBUTES | {"input": {"checked"}},
    set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
    attribute_filter=_unless_broken,
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="noopener noreferrer nofollow",
)


def is_too_much_work(text: str, times: int = 1) -> bool:
    """Counted in marks. Short rows are filled to their table's width; a quote scans to its block's end."""
    work = len(_MARK.findall(text))
    for block in text.split("\n\n"):
        rows = re.split("[\r\n]", block)
        work += len(rows) * max(row.count("|") for row in rows) + len(rows) * block.count(">") // 50
    return work * times > MOST_WORK
