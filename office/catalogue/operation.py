"""An operation is declared once. Routes, the OpenAPI schema, MCP tools and the reference come from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from django.utils.functional import Promise
from rest_framework.serializers import Serializer

from office.actors import require_scope
from office.catalogue.arguments import Arguments
from office.models import Actor

Answer = dict[str, Any]
REQUEST_LIMIT = 4 * 1024 * 1024


class Created(Answer):
    """An answer about something new, which REST gives with 201."""


@dataclass(frozen=True, kw_only=True)
class Operation:
    name: str
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    route: str
    # For a model that has seen no docs: when to use it, and what to do after its usual refusals.
    description: str | Promise
    arguments: type[Arguments]
    # Only describes the answer. Handlers build plain dicts, and tests hold them to this.
    answer: type[Serializer[Any]]
    handler: Callable[..., Answer]
    # Any one of these scopes will do; with none, every agent may call it.
    scopes: tuple[str, ...] = ()
    creates: bool = False
    destructive: bool = False
    request_limit: int = REQUEST_LIMIT

    @property
    def read_only(self) -> bool:
        return self.method == "GET"

    @property
    def in_query(self) -> bool:
        return self.method in ("GET", "DELETE")

    def is_open_to(self, actor: Actor) -> bool:
        return not self.scopes or any(scope in actor.scopes for scope in self.scopes)

    def call(self, actor: Actor, arguments: Mapping[str, Any]) -> Answer:
        if not self.is_open_to(actor):
            require_scope(actor, self.scopes[0])
        return self.handler(actor, **self._reader.read(arguments))

    @cached_property
    def _reader(self) -> Arguments:
        # Reading keeps no state, and building a serializer costs more than most calls.
        return self.arguments()


_registry: list[tuple[int, Operation]] = []


def register(*operations: Operation, order: int) -> None:
    """Models see the tools by rising `order`, then as they are given here."""
    _registry.extend((order, operation) for operation in operations)


def registered() -> dict[str, Operation]:
    return {operation.name: operation for _order, operation in sorted(_registry, key=lambda entry: entry[0])}


def timestamp(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z" if moment else None
