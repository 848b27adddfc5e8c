"""Makes a briefing fit: descriptions are shortened, then whole files and the ends of lists are left out.

Essential files get the room first, so that nothing written without the owner's yes can push one out.
"""

import json
from typing import Any

# 20,000 characters, less the date.
LIMIT = 20_000 - len('"today": "2000-01-01", ')
DESCRIPTION_LENGTHS = (1024, 400, 250, 160, 100, 60)
DESCRIPTIONS = ("description", "details", "note")
# What each list is sure of before the ordinary files take their share.
LIST_SHARE = 1200
SKILLS_SHARE = 4000
ROOM_FOR_OMITTED = 1000

Briefing = dict[str, list[Any]]


def fitted(briefing: Briefing, *, unread: list[str]) -> Briefing:
    """`unread` are the paths of files that were too long or too many to be worth loading."""
    if whole := _fullest(briefing, _within_room(unread)):
        return whole
    shortened = _shortened(briefing, DESCRIPTION_LENGTHS[-1])
    kept: Briefing = {name: [] for name in briefing}
    room = LIMIT - ROOM_FOR_OMITTED - _size(kept)
    lists = [name for name in briefing if name != "files"]
    files = briefing["files"]
    room -= _pack(kept["files"], [file for file in files if file["essential"]], room)
    for name in lists:
        share = SKILLS_SHARE if name == "skills" else LIST_SHARE
        room -= _extend(kept[name], shortened[name], min(share, room))
    room -= _pack(kept["files"], [file for file in files if not file["essential"]], room)
    kept["files"].sort(key=files.index)
    left_out = [file["path"] for file in files if file not in kept["files"]]
    for name in lists:
        room -= _extend(kept[name], shortened[name], room)
    cut = [name for name in lists if len(kept[name]) < len(briefing[name])]
    omitted = _within_room([*cut, *left_out, *unread])
    # A long file that was left out may have freed room for longer descriptions.
    chosen = {name: items[: len(kept[name])] for name, items in briefing.items()} | {"files": kept["files"]}
    return _fullest(chosen, omitted) or {**kept, "omitted": omitted}


def _fullest(briefing: Briefing, omitted: list[str]) -> Briefing | None:
    """With the longest descriptions that fit."""
    for length in DESCRIPTION_LENGTHS:
        whole = {**_shortened(briefing, length), "omitted": omitted}
        if _size(whole) <= LIMIT:
            return whole
    return None


def _size(value: Any) -> int:
    """With the comma and space that follow it in a list."""
    return len(json.dumps(value, ensure_ascii=False)) + 2


def _shortened(briefing: Briefing, length: int) -> Briefing:
    def cut(field: str, value: Any) -> Any:
        if field == "notes":
            # The owner's last word stays whole: half an answer may say the opposite.
            whole = value[-1] if value and value[-1]["by"]["kind"] == "owner" else None
            return [note if note is whole else {**note, "text": cut("note", note["text"])} for note in value]
        return f"{value[: length - 1]}…" if field in DESCRIPTIONS and len(value) > length else value

    return {
        name: [{field: cut(field, value) for field, value in item.items()} for item in items]
        for name, items in briefing.items()
    }


def _extend(kept: list[Any], items: list[Any], room: int) -> int:
    """Adds the next items that fit, and gives the room that they took."""
    used = 0
    for item in items[len(kept) :]:
        if used + _size(item) > room:
            break
        kept.append(item)
        used += _size(item)
    return used


def _pack(kept: list[Any], files: list[Any], room: int) -> int:
    """Adds each file that fits, and gives the room that they took."""
    used = 0
    for file in files:
        if used + _size(file) <= room:
            kept.append(file)
            used += _size(file)
    return used


def _within_room(omitted: list[str]) -> list[str]:
    named: list[str] = []
    _extend(named, omitted, ROOM_FOR_OMITTED - 50)
    return named if named == omitted else [*named, "…"]
