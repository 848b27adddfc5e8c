"""A kind of proposal is declared once. The operations, the pages, the command and notices ask it."""

from collections.abc import Callable, Sequence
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
    stale: bool

    @property
    def can_approve(self) -> bool: ...
    @property
    def shown(self) -> object: ...
    def apply(self, owner: Actor) -> None: ...


@dataclass(frozen=True)
class Kind:
    name: str
    arguments: type[Arguments]
    usage: str | Promise  # told to an agent that gives another kind's arguments
    propose: Callable[..., tuple["Proposal", bool]]  # takes actor, note, replaces and the arguments
    answer: type[AnswerSerializer]  # describes the proposal's `change` and `text`
    title: Callable[["Proposal", str], str]  # given the name by which to call the target
    notice: str | Promise
    stale_ids: Callable[[Sequence["Proposal"]], set[int]]
    review: Callable[["Proposal"], Review]


KINDS: dict[str, Kind] = {}


def register(*kinds: Kind) -> None:
    KINDS.update({kind.name: kind for kind in kinds})
