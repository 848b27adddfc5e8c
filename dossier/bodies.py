"""What a file's text may be, and how edits change it."""

import json
import re
from collections.abc import Sequence
from typing import Any, TypedDict

from django.utils.translation import gettext as _

from dossier.expiry import expiry_problem
from dossier.paths import is_skill
from dossier.skills import format_problem
from office.jsontext import NESTING_LIMIT, parse_json
from office.refusals import Refusal, warning
from office.text import is_storable

BODY_LIMIT = 200_000
PAGE_LENGTH = 20_000
_JSON_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]|NaN|Infinity', re.DOTALL)


class Edit(TypedDict):
    old: str
    new: str


def normalised(body: str) -> str:
    return body.removeprefix("\ufeff").replace("\r\n", "\n")


def check_text(body: str) -> None:
    if not 1 <= len(body) <= BODY_LIMIT:
        message = _(
            "A file has 1 to %(limit)d characters; this one has %(length)d. Split a long one in several."
        )
        sizes = {"length": len(body), "limit": BODY_LIMIT}
        raise Refusal("invalid_body", message % sizes, **sizes)
    check_storable(body)


def check_storable(text: str) -> None:
    if not is_storable(text):
        raise Refusal(
            "invalid_body", _("The text holds a NUL or half a character. Send plain text in UTF-8.")
        )


def checked_json(body: str) -> Any:
    try:
        _check_json_structure(body)
        return parse_json(body)
    except json.JSONDecodeError as error:
        message = _("This is not valid JSON of at most 64 levels. Look at line %(line)d, column %(column)d.")
        place = {"line": error.lineno, "column": error.colno}
        raise Refusal("invalid_json", message % place, **place) from None


def _check_json_structure(body: str) -> None:
    """What Python's parser accepts and we don't."""
    depth = 0
    for token in _JSON_STRUCTURE.finditer(body):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > NESTING_LIMIT or token[0] in ("NaN", "Infinity"):
            raise json.JSONDecodeError("", body, token.start())


def edited(body: str, edits: Sequence[Edit]) -> str:
    """Each edit applies to the result of those before it."""
    for number, edit in enumerate(edits, start=1):
        old, new = edit["old"].replace("\r\n", "\n"), edit["new"].replace("\r\n", "\n")
        start = body.find(old)
        if start < 0 or body.find(old, start + 1) >= 0:
            if start < 0:
                message = _(
                    "The “old” text of edit %(number)d is not in the file. Read it again and copy exactly."
                )
            else:
                message = _(
                    "The “old” text of edit %(number)d occurs more than once. Include more of its context."
                )
            occurrences = max(2, body.count(old)) if start >= 0 else 0
            raise Refusal(
                "edit_mismatch", message % {"number": number}, index=number - 1, occurrences=occurrences
            )
        body = body[:start] + new + body[start + len(old) :]
    return body


def warnings_for(path: str, before: str, after: str) -> list[dict[str, str]]:
    warnings = []
    if _lost_its_later_pages(before, after):
        message = _("All that followed the first page is gone. If you read one page only, put the rest back.")
        warnings.append(warning("truncated", message))
    elif len(after) * 2 < len(before):
        message = _(
            "The file lost over half its text. If that is a mistake, its previous version still has it."
        )
        warnings.append(warning("shrunk", message))
    if is_skill(path) and (problem := format_problem(path, after)):
        warnings.append(warning("invalid_skill", problem))
    if problem := expiry_problem(after):
        warnings.append(warning("invalid_valid_until", problem))
    return warnings


def _lost_its_later_pages(before: str, after: str) -> bool:
    rest = before[PAGE_LENGTH:].strip()
    if not rest or after == before:
        return False
    # Repetitive text can hide the loss, but not the length of exactly one page.
    if after.rstrip() == before[:PAGE_LENGTH].rstrip():
        return True
    samples = [rest[start : start + 60] for start in range(0, len(rest), max(60, len(rest) // 20))]
    if any(sample in after for sample in samples if len(sample) >= min(20, len(rest))):
        return False
    # What the writer added to the first page can outweigh what was lost.
    first_page_stays = before[:60] in after or before[PAGE_LENGTH - 60 : PAGE_LENGTH] in after
    return len(after) < len(before) or (first_page_stays and len(samples) > 2)
