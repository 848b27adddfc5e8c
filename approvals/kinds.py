"""A kind of proposal is declared once. The operations, the pages, the command and notices ask it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from django.utils.functional import Promise

from office.catalogue.answers import AnswerSerializer
from office.catalogue.arguments import Arguments
from office.models import Actor

if TYPE_CHECKING:
    from approvals.models import Proposal


class Review(Protocol):
    """What a yes would do now. The yes is tied to `shown`, which is JSON."""

    proposal: "Proposal"
    template_name: str

    @property
    def stale(self) -> bool: ...
    @property
    def can_approve(self) -> bool: ...
    @property
    def shown(self) -> object: ...
    @property
    def yes_label(self) -> str: ...
    def apply(self, owner: Actor, choices: Mapping[str, str]) -> None: ...


@dataclass(frozen=True)
class Kind:
    name: str
    arguments: type[Arguments]
    usage: str | Promise  # told to an agent that gives another kind's arguments
    propose: Callable[..., tuple["Proposal", bool]]  # takes actor, note, replaces and the arguments
    answer: type[AnswerSerializer]  # describes the proposal's `change` and `text`
    title: Callable[["Proposal", bool], str]  # in the owner's words or, given True, with exact names
    stale_ids: Callable[[Sequence["Proposal"]], set[int]]
    review: Callable[["Proposal"], Review]
    is_undone_as_one: bool = False
    after_closing: Callable[["Proposal"], None] | None = None


KINDS: dict[str, Kind] = {}


def register(*kinds: Kind) -> None:
    KINDS.update({kind.name: kind for kind in kinds})
