"""Three-way merges: what two sides made of the same text, with the changes of both."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from office.diffs import LONGEST_NAME_SPLIT, lines_of, words_of
from office.jsontext import object_in, pretty_json
from office.matching import Matcher, matches

# By a conflict's number: "current", "proposed" or "both". A conflict left out keeps the current side.
Choices = Mapping[int, str]
_ABSENT: Any = object()
# How a price or a date begins, and what may stand between that and the rest of it: “18 € HT”, “9 h 30”.
_QUANTITY = re.compile(rf"\d|\b(?:{'|'.join(calendar.month_name[1:])})\b")
_WITHIN_A_QUANTITY = re.compile(r",?[^\S\n]?(?:[^\s|.,;]+[^\S\n]?)?")


@dataclass(frozen=True)
class Conflict:
    """A passage or a field that the two sides changed in different ways."""

    current: str
    proposed: str
    can_keep_both: bool
    field: str = ""


@dataclass
class Merged:
    text: str = ""
    conflicts: list[Conflict] = field(default_factory=list)

    def settle(self, conflict: Conflict, choices: Choices | None, **sides: Any) -> Any:
        choice = (choices or {}).get(len(self.conflicts), "current")
        self.conflicts.append(conflict)
        return sides["current" if choice == "both" and not conflict.can_keep_both else choice]


@dataclass(frozen=True)
class _Clash:
    current: str
    proposed: str


def merge(base: str, current: str, proposed: str, choices: Choices | None = None) -> Merged:
    """Line by line, then word by word where both changed the same lines. A conflict is whole lines."""
    texts = base, current, proposed
    # With every line ended, no merge can run two of them together.
    ended = [text + "\n" if _lacks_line_end(text) else text for text in texts]
    merged, passages = Merged(), []
    for part in _merge_lines(*map(lines_of, ended)):
        if isinstance(part, _Clash):
            ours, theirs = part.current, part.proposed
            conflict = Conflict(ours, theirs, can_keep_both=bool(ours and theirs))
            part = merged.settle(conflict, choices, current=ours, proposed=theirs, both=ours + theirs)
        passages.append(part)
    merged.text = "".join(passages)
    was, is_now, is_proposed = map(_lacks_line_end, texts)
    if is_proposed if is_now == was else is_now:
        merged.text = merged.text.removesuffix("\n")
    return merged


def _lacks_line_end(text: str) -> bool:
    return bool(text) and not text.endswith("\n")


def _merge_lines(base: list[str], current: list[str], proposed: list[str]) -> Iterator[str | _Clash]:
    for was, ours, theirs in _regions(base, current, proposed):
        if not isinstance(part := _changed_side(was, ours, theirs), _Clash):
            yield part
            continue
        both = _side_by_side(was, ours, theirs)
        parts = [both] if both is not None else list(_merge_words("".join(was), part))
        # A line that both sides added can come out twice.
        lines = Counter(lines_of("".join(each for each in parts if isinstance(each, str))))
        repeated = lines - (Counter(ours) | Counter(theirs))
        yield from [part] if repeated.keys() & _added_by_both(was, ours, theirs) else parts


def _added_by_both(base: list[str], ours: list[str], theirs: list[str]) -> set[str]:
    return set(ours) & set(theirs) - {*base, "\n"}


def _regions(*sides: list[str]) -> Iterator[list[list[str]]]:
    """The base and both sides, cut at each item that all three share."""
    base, current, proposed = sides
    in_proposed = dict(matches(base, proposed))
    kept = [(i, j, in_proposed[i]) for i, j in matches(base, current) if i in in_proposed]
    for start, end in pairwise([(-1, -1, -1), *kept, tuple(map(len, sides))]):
        yield [side[after + 1 : until] for side, after, until in zip(sides, start, end, strict=True)]
        yield [base[end[0] : end[0] + 1]] * 3


def _changed_side(was: list[str], ours: list[str], theirs: list[str]) -> str | _Clash:
    if ours in (was, theirs):
        return "".join(theirs)
    return "".join(ours) if theirs == was else _Clash("".join(ours), "".join(theirs))


def _side_by_side(base: list[str], ours: list[str], theirs: list[str]) -> str | None:
    """Both sides' changes, if they are to neighbouring lines and never to the same."""
    if _added_by_both(base, ours, theirs):
        return None
    changes = sorted(
        (start, end, side[first:last])
        for side in (ours, theirs)
        for tag, start, end, first, last in Matcher(base, side).get_opcodes()
        if tag != "equal"
    )
    if any(later[0] < earlier[1] or later[:2] == earlier[:2] for earlier, later in pairwise(changes)):
        return None
    lines, done = [], 0
    for start, end, new in changes:
        lines += base[done:start] + new
        done = end
    return "".join(lines + base[done:])


def _merge_words(base: str, clash: _Clash) -> Iterator[str | _Clash]:
    """A line that doesn't merge clashes whole, as each side wrote it."""
    for regions in _by_line(_regions(*map(words_of, (base, clash.current, clash.proposed)))):
        ours, theirs = ("".join(word for region in regions for word in region[side]) for side in (1, 2))
        parts = [_changed_side(*region) for region in regions]
        line = "".join(part for part in parts if isinstance(part, str))
        # Changes that meet can spell a number that neither side wrote: “1” before “ 200”.
        is_sound = line[-1:] in ("", "\n") and set(words_of(line)) <= {*words_of(ours), *words_of(theirs)}
        is_clean = all(isinstance(part, str) for part in parts) and not _share_a_quantity(regions)
        yield line if is_sound and is_clean else _Clash(ours, theirs)


def _share_a_quantity(regions: list[list[list[str]]]) -> bool:
    """Whether each side changed a part of one price or date: “5 March” and “3 April” don't make “5 April”."""
    texts = [["".join(side) for side in region] for region in regions]
    changes = [(at, was == ours) for at, (was, ours, theirs) in enumerate(texts) if ours != theirs]
    return any(
        side != next_side
        and any(map(_QUANTITY.search, texts[at]))
        and _WITHIN_A_QUANTITY.fullmatch("".join(ours for _was, ours, _theirs in texts[at + 1 : next_at]))
        for (at, side), (next_at, next_side) in pairwise(changes)
    )


def _by_line(regions: Iterator[list[list[str]]]) -> Iterator[list[list[list[str]]]]:
    """Gathers regions until all three sides are at the end of a line."""
    line, last_words = [], ["\n"] * 3
    for region in regions:
        line.append(region)
        last_words = [side[-1] if side else last for side, last in zip(region, last_words, strict=True)]
        if set(last_words) == {"\n"}:
            yield line
            line = []


def merge_json(base: str, current: str, proposed: str, choices: Choices | None = None) -> Merged:
    """Field by field. A text that is no JSON object is merged as text."""
    as_text = merge(base, current, proposed, choices)
    documents = [object_in(text) for text in (base or "{}", current, proposed)]
    if None in documents:
        return as_text
    merged = Merged()
    document = _merge_field(merged, choices, "", *documents)
    # Where a text already says the same, its layout stays.
    same = (text for text in (current, proposed, as_text.text) if _is_same(object_in(text), document))
    merged.text = next(same, pretty_json(document))
    return merged


def _merge_field(merged: Merged, choices: Choices | None, name: str, was: Any, ours: Any, theirs: Any) -> Any:
    if _is_same(ours, was) or _is_same(ours, theirs):
        return theirs
    if _is_same(theirs, was):
        return ours
    if isinstance(ours, dict) and isinstance(theirs, dict):
        # Each field below repeats this name, which an agent can make as long as the file.
        name = name[:LONGEST_NAME_SPLIT]
        sides = was if isinstance(was, dict) else {}, ours, theirs
        fields = {
            key: _merge_field(
                merged, choices, f"{name}.{key}" if name else key, *(side.get(key, _ABSENT) for side in sides)
            )
            for key in ours | theirs
        }
        return {key: value for key, value in fields.items() if value is not _ABSENT}
    both = _both(ours, theirs)
    conflict = Conflict(_as_text(ours), _as_text(theirs), both is not None, name)
    return merged.settle(conflict, choices, current=ours, proposed=theirs, both=both)


def _is_same(one: Any, other: Any) -> bool:
    """Python alone would take `true` for 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_is_same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _both(ours: Any, theirs: Any) -> Any:
    """Two lists or two phrases can be joined. Two colours or two prices can't."""
    if isinstance(ours, list) and isinstance(theirs, list):
        known = set(map(repr, ours))
        return ours + [item for item in theirs if repr(item) not in known]
    if all(isinstance(side, str) and side[:1].isalpha() for side in (ours, theirs)) and " " in ours + theirs:
        return f"{ours} {theirs}"
    return None


def _as_text(value: Any) -> str:
    return "" if value is _ABSENT else value if isinstance(value, str) else pretty_json(value).strip()
