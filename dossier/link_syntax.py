"""Finds and rewrites the links of a Markdown text, outside its code and front matter. Reads no file."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from dossier.front_matter import without_front_matter

_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+(?!.*`)|~{3,})(.*)")
_LIST_ITEM = re.compile(r"[ \t]*+(?:[-*+]|\d+[.)])\s")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!%20| )|//", re.IGNORECASE)
# Escapes and code spans come first, so that what they hold is passed over. Every repetition is bounded.
_INLINE = re.compile(
    r"""\\.
    | (?P<ticks>`++)(?:(?:[^`\n]|(?!(?P=ticks)(?!`))`++|\n(?!\n)){1,1000}+(?P=ticks))?
    | !?\[\[(?P<name>[^\[\]|\n]{1,1000}?)(?:\\?\|(?P<alias>[^\[\]\n]{0,1000}))?\]\](?!\()
    | !?\[(?P<label>(?:[^\[\]\\`]|\\.|`|\[[^\[\]]{0,300}+\]){0,1000}+)\]\([ ]{0,9}
      (?:<(?P<bracketed>[^<>\n]{1,2000}+)>|(?P<bare>(?:[^()\n\\]|\\.|\([^()\n]{0,300}+\)){1,2000}?))
      (?:[ ]{1,9}"[^"\n]{0,300}+")?[ ]{0,9}\)
    | ^[ ]{0,3}\[(?!\^)[^\[\]\n]{1,300}+\]:[ ]{0,9}(?P<defined>\S{1,2000}+)(?=[ ]*+$|[ ]+")
    | \b(?:href|url)="(?P<attribute>[^"\n]{1,2000}+)"
    | \b(?P<pasted>https?://(?:[.,;:!?*_~']{0,9}+(?:[^\s<>()\[\]`"|\\.,;:!?*_~'»”]|\([^\s()<>]{0,300}+\))){1,2000}+)
    """,
    re.VERBOSE | re.MULTILINE,
)
# Each kind of link above has one of these, and they are far quicker to look for.
_SIGNS_OF_A_LINK = ("[", '="', "://")
_DESTINATIONS = ("bracketed", "bare", "defined", "attribute")


@dataclass(frozen=True)
class Link:
    # What it names, decoded and without its fragment: a path, a page's name or an address.
    target: str
    # As it was typed, with its #.
    fragment: str
    label: str
    is_wiki: bool
    is_embed: bool
    # What a rewriting replaces: the target, or the whole of a wiki link.
    span: tuple[int, int]
    # A web address that stands alone, and is its own label.
    is_pasted: bool = False

    @property
    def is_address(self) -> bool:
        return not self.is_wiki and bool(_SCHEME.match(self.target))


def links_in(text: str) -> Iterator[Link]:
    """`[label](target)`, `[[name#heading|label]]`, their embeds, definitions, `href="…"`, and addresses."""
    if not any(sign in text for sign in _SIGNS_OF_A_LINK):
        return
    for start, end in _prose_of(text):
        for match in _INLINE.finditer(text, start, end):
            is_embed = match[0].startswith("!")
            if match["name"]:
                name, mark, heading = match["name"].partition("#")
                label = match["alias"] or match["name"]
                yield Link(name.strip(), mark + heading, label, True, is_embed, match.span())
            elif address := match["pasted"]:
                typed, mark, heading = address.partition("#")
                yield Link(
                    unquote(typed), mark + heading, address, False, False, match.span(), is_pasted=True
                )
            elif group := next((group for group in _DESTINATIONS if match[group]), None):
                typed, mark, heading = match[group].partition("#")
                target = unquote(re.sub(r"\\([^\w\s])", r"\1", typed))
                span = (match.start(group), match.start(group) + len(typed))
                yield Link(target, mark + heading, match["label"] or "", False, is_embed, span)


def rewrite_links(text: str, new_target: Callable[[Link], str | None]) -> str:
    """Leaves a link alone where `new_target` gives None. A wiki link becomes an ordinary one."""
    parts, done = [], 0
    for link in links_in(text):
        if (target := new_target(link)) is not None:
            new = quote(target)
            if link.is_wiki:
                new = f"[{link.label}]({new}{quote(link.fragment, safe='#')})"
            parts += [text[done : link.span[0]], new]
            done = link.span[1]
    return "".join(parts) + text[done:]


def path_from(page: str, target: str) -> str:
    """The path that a target means on this page. It starts with “..” if it leaves the dossier."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), target)).lstrip("/")


def target_from(page: str, path: str) -> str:
    """How this page links to that path."""
    return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{page}"))


def _prose_of(text: str) -> Iterator[tuple[int, int]]:
    """The stretches between blocks of code."""
    start = place = len(text) - len(without_front_matter(text))
    fence, in_list, may_indent_code = "", False, True
    for line in text[start:].split("\n"):
        found, is_indented = _FENCE.match(line), line.startswith(("    ", "\t"))
        is_code = bool(fence or found) or (is_indented and may_indent_code and not in_list)
        if fence:
            fence = "" if found and found[1].startswith(fence) and not found[2].strip() else fence
        elif found:
            fence = found[1]
        elif line.strip() and not is_code:
            in_list = bool(_LIST_ITEM.match(line)) or (in_list and line[0] in " \t")
        may_indent_code = is_code or not line.strip()
        if is_code:
            yield start, place
            start = place + len(line) + 1
        place += len(line) + 1
    yield start, len(text)
