"""Fills a template with plain values, or says what is wrong with it."""

import json
import os
import re
import secrets
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from typing import Any

from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from dossier.front_matter import field_of, without_front_matter
from dossier.markdown import is_too_much_work, parser
from dossier.templating.frame import is_too_much_html
from dossier.titles import title_of
from office.refusals import Refusal, warning

Answer = dict[str, Any]
Wording = dict[str, Any]


@dataclass(frozen=True)
class Filled:
    subject: str
    # Not yet sanitised: show it through `frame.as_page`.
    html: str
    missing: list[str]


def is_template(path: str) -> bool:
    return path.lower().startswith("templates/") and path.lower().endswith((".md", ".html"))


def active_wording() -> Wording:
    """What the engine needs to word numbers, money, true and false, and to name a missing value."""
    return {"language": get_language(), "yes": _("Yes"), "no": _("No"), "names": value_names()}


def value_names() -> dict[str, str]:
    """The usual values in the owner's words. Any other goes by the template's name for it."""
    return {
        "amount": _("Amount"),
        "date": _("Date"),
        "time": _("Time"),
        "status": _("Status"),
        "person.name": _("Customer’s name"),
        "person.email": _("Customer’s e-mail address"),
        "person.phone": _("Customer’s phone number"),
    }


def fill(path: str, body: str, values: Mapping[str, Any], wording: Wording) -> Filled:
    """`values` is plain JSON."""
    text, subject = answers = _run(_sources(path, body), values, wording)
    if problem := _problem(body, *answers):
        raise Refusal("invalid_body", problem)
    html = _from_markdown(text["pieces"]) if path.lower().endswith(".md") else "".join(text["pieces"])
    if is_too_much_html(html):
        raise Refusal("invalid_body", _too_much())
    line = " ".join(unescape(strip_tags("".join(subject["pieces"]).replace("<br>", " "))).split())
    return Filled(line, html, list(dict.fromkeys([*text["missing"], *subject["missing"]])))


def template_warnings(bodies: Mapping[str, str]) -> list[dict[str, str]]:
    """For those of these files, by path, that are templates and cannot be filled."""
    templates = {
        path: body for path, body in bodies.items() if is_template(path) and re.search("{[{%]", body)
    }
    if not templates:
        return []
    answers = iter(_run([source for each in templates.items() for source in _sources(*each)], None, {}))
    problems = {path: _problem(body, next(answers), next(answers)) for path, body in templates.items()}
    message = _("The template %(path)s cannot be filled. %(problem)s")
    return [
        warning("invalid_template", message % {"path": path, "problem": problem})
        for path, problem in problems.items()
        if problem
    ]


def _sources(path: str, body: str) -> list[str]:
    """The text, and the subject of its e-mail."""
    return [without_front_matter(body), field_of(body, "subject") or title_of(path, body)]


def _run(sources: list[str], values: Mapping[str, Any] | None, wording: Wording) -> list[Answer]:
    engine = subprocess.run(
        [sys.executable, "-m", "dossier.templating.engine"],
        input=json.dumps({"sources": sources, "values": values, "wording": wording}).encode(),
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "TZ": timezone.get_current_timezone_name()},
    )
    # A signal ended it, when its time ran out.
    if engine.returncode < 0:
        return [{"problem": "too_much", "line": 1}] * len(sources)
    engine.check_returncode()
    answers: list[Answer] = json.loads(engine.stdout)
    return answers


def _problem(body: str, text: Answer, subject: Answer) -> str:
    if "problem" not in text:
        return _("Its title or its subject has a tag that doesn’t work.") if "problem" in subject else ""
    if text["problem"] == "too_much":
        return _too_much()
    message = {
        "syntax": _("Near line %(line)d, a tag is misspelled, left open or not allowed."),
        "filter": _("Line %(line)d uses a filter that doesn’t exist."),
        "value": _("Near line %(line)d, a value doesn’t suit what is done with it, such as a text in a sum."),
    }[text["problem"]]
    lines_above = body.count("\n") - without_front_matter(body).count("\n")
    return message % {"line": lines_above + text["line"]}


def _too_much() -> str:
    return _("It is too long, or repeats too much.")


def _from_markdown(pieces: list[str]) -> str:
    """A word stands in for each value while Markdown is read, so that a star or a bar in a name stays one."""
    word = f"v{secrets.token_hex(8)}"
    text = "".join(f"{word}{place}v" if place % 2 and piece else piece for place, piece in enumerate(pieces))
    if is_too_much_work(text):
        raise Refusal("invalid_body", _too_much())
    return re.sub(rf"{word}(\d+)v", lambda found: pieces[int(found[1])], parser.render(text))
