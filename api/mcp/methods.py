"""Answers a request that the SDK has read, whichever transport brought it."""

from dataclasses import dataclass
from typing import Any

from api.catalogue import OPERATIONS
from api.mcp import prompts, resources, skills, tools
from api.mcp.messages import Message
from office.models import Actor


@dataclass(frozen=True)
class Question:
    method: str
    # The SDK's model for that method.
    params: Any


def answer(agent: Actor, question: Question, message: Message) -> dict[str, Any]:
    params = question.params
    match question.method:
        case "tools/call":
            return tools.call_tool(agent, OPERATIONS[params.name], message)
        case "tools/list":
            return tools.list_tools(agent)
        case "resources/list":
            return resources.list_resources(agent, params.cursor or "")
        case "resources/templates/list":
            return resources.list_templates()
        case "resources/read":
            return resources.read_resource(agent, params.uri)
        case "skills/list":
            return skills.list_skills(params.cursor or "")
        case "skills/get":
            return skills.get_skill(params.uri)
        case "prompts/list":
            return prompts.list_prompts(agent)
        case "prompts/get":
            return prompts.get_prompt(agent, params.name)
    raise NotImplementedError(question.method)
