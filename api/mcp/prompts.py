"""The interview as an MCP prompt, which the owner picks from their AI's menu."""

from typing import Any

from django.utils.translation import gettext as _

from dossier.front_matter import without_front_matter
from dossier.models import File
from dossier.reading import find_file
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal

NAME = "interview"
SKILL = "skills/interview-owner/SKILL.md"


def list_prompts(agent: Actor) -> dict[str, Any]:
    prompt = {
        "name": NAME,
        "title": _("Interview me about my company"),
        "description": _("Your AI asks about your business, then proposes the essential files for your yes."),
    }
    return {"prompts": [prompt] if _interview(agent) else []}


def get_prompt(agent: Actor, name: str) -> dict[str, Any]:
    skill = _interview(agent) if name == NAME else None
    if skill is None:
        raise Refusal("not_found", _("There is no such prompt."))
    request = _("Read the briefing in Classeur, then interview me to fill in my company’s dossier.")
    text = f"{request}\n\n{without_front_matter(skill.body).strip()}"
    return {"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}


def _interview(agent: Actor) -> File | None:
    """The company's own copy. An agent that can't propose could do nothing with the answers."""
    return find_file(SKILL) if Scope.FILES in agent.scopes else None
