"""A Markdown text rendered with its changes marked: removed words and blocks stay in their place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape, unescape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe
from markdown_it.tree import SyntaxTreeNode

from dossier.markdown import parser, sanitiser
from office.diffs import words_of
from office.matching import Matcher

_TAG = re.compile(r"(<[^<>]+>)")
Nodes = Sequence[SyntaxTreeNode]


@dataclass(frozen=True)
class Passage:
    html: SafeString
    is_folded: bool


def passages(before: str, after: str) -> list[Passage]:
    """What is neither changed nor the heading above a change is folded."""
    old, new = (SyntaxTreeNode(parser.parse(text)).children for text in (before, after))
    blocks = list(_aligned(old, new))
    shown = {index for index, (_html, has_changed) in enumerate(blocks) if has_changed}
    heading = None
    for index, (html, has_changed) in enumerate(blocks):
        heading = index if re.match(r"<h\d", html) else heading
        if has_changed and heading is not None:
            shown.add(heading)
    return [
        Passage(mark_safe(sanitiser.clean("".join(blocks[index][0] for index in run))), not is_shown)
        for is_shown, run in groupby(range(len(blocks)), shown.__contains__)
    ]


def _aligned(old: Nodes, new: Nodes) -> Iterator[tuple[str, bool]]:
    """Each block's HTML, and whether it has changed."""
    old_html, new_html = [_html(node) for node in old], [_html(node) for node in new]
    for tag, a, b, c, d in Matcher(old_html, new_html).get_opcodes():
        if tag == "equal":
            yield from ((html, False) for html in new_html[c:d])
        else:
            yield from ((html, True) for html in _replaced(old[a:b], new[c:d]))


def _replaced(old: Nodes, new: Nodes) -> Iterator[str]:
    """Blocks that begin alike are taken for one that was changed, and so are those left in equal number."""
    for _tag, a, b, c, d in Matcher(list(map(_opening, old)), list(map(_opening, new))).get_opcodes():
        if [node.type for node in old[a:b]] == [node.type for node in new[c:d]]:
            yield from map(_changed, old[a:b], new[c:d])
        else:
            yield from (_marked("del", _pieces(_html(node))) for node in old[a:b])
            yield from (_marked("ins", _pieces(_html(node))) for node in new[c:d])


def _opening(node: SyntaxTreeNode) -> str:
    return " ".join([node.type, *_TAG.sub(" ", _html(node)).split()[:1]])


def _changed(old: SyntaxTreeNode, new: SyntaxTreeNode) -> str:
    if new.nester_tokens:
        opening, closing = (
            parser.renderer.render([token], parser.options, {}) for token in new.nester_tokens
        )
        return f"{opening}{''.join(html for html, _changed in _aligned(old.children, new.children))}{closing}"
    before, after = _pieces(_html(old)), _pieces(_html(new))
    # Only the new text's tags are kept, so that they stay balanced.
    return "".join(
        "".join(after[c:d])
        if tag == "equal"
        else _marked("del", [piece for piece in before[a:b] if piece[0] != "<"]) + _marked("ins", after[c:d])
        for tag, a, b, c, d in Matcher(before, after).get_opcodes()
    )


def _html(node: SyntaxTreeNode) -> str:
    return str(parser.renderer.render(node.to_tokens(), parser.options, {}))


def _pieces(html: str) -> list[str]:
    """Tags and words, each of them HTML."""
    return [
        piece
        for part in _TAG.split(html)
        for piece in ([part] if part.startswith("<") else map(escape, words_of(unescape(part))))
    ]


def _marked(mark: str, pieces: list[str]) -> str:
    runs = (("".join(run), is_tag) for is_tag, run in groupby(pieces, lambda piece: piece[0] == "<"))
    return "".join(run if is_tag or run.isspace() else f"<{mark}>{run}</{mark}>" for run, is_tag in runs)
