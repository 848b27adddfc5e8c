"""The items that a proposal is made of: a file's change here, a site's draft in `sites`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, ClassVar

from django.utils.translation import gettext as _

from approvals.models import Proposal
from office.catalogue.arguments import Arguments
from office.guard import Policy
from office.models import Actor
from office.refusals import Refusal

# Lists of proposals leave these arguments out.
LONG_ARGUMENTS = ("body", "edits")


class Item(ABC):
    """One change, and what a yes would do with it now. Its template gets it as `item`."""

    key: ClassVar[str]  # the argument that tells this sort of item
    arguments: ClassVar[type[Arguments]]
    template_name: ClassVar[str]

    def __init__(self, proposal: Proposal, index: int, given: dict[str, Any]) -> None:
        """`given` is what `check` gave, less the long arguments."""
        self.proposal, self.index, self.given = proposal, index, given

    @classmethod
    @abstractmethod
    def check(cls, actor: Actor, given: dict[str, Any], note: str, policy: Policy) -> dict[str, Any]:
        """Refuses what a yes could not apply. Gives the arguments to store, which every agent can read."""

    @classmethod
    def stale_among(cls, items: Sequence[Any]) -> list["Item"]:
        """Those whose target has moved on since the agent read it."""
        return [item for item in items if item.stale]

    @property
    @abstractmethod
    def places(self) -> list[str]:
        """The paths that it changes. No two items of a proposal share one."""

    @property
    @abstractmethod
    def name(self) -> str:
        """In the owner's words, for use inside a sentence."""

    @abstractmethod
    def title(self, *, exact: bool = False) -> str: ...

    @property
    @abstractmethod
    def stale(self) -> bool: ...

    @property
    def can_approve(self) -> bool:
        return not self.stale

    @property
    def needs_own_page(self) -> bool:
        """Whether it is too much to tick among several proposals."""
        return False

    @property
    def turn(self) -> int:
        """Lower ones are applied first."""
        return 1

    @property
    @abstractmethod
    def shown(self) -> object:
        """JSON that differs whenever the page would promise something else."""

    @property
    @abstractmethod
    def texts(self) -> dict[str, str]:
        """By path, what a yes is likely to write. The guard and search read it before the transaction."""

    @abstractmethod
    def apply(self, owner: Actor, choices: Mapping[str, str]) -> None:
        """Runs inside the yes's transaction. `choices` holds the page's fields named “choice-…”."""

    def release(self) -> None:  # noqa: B027
        """Called once no waiting proposal holds this item."""

    @property
    def is_released(self) -> bool:
        """Whether it has lost what a yes would need."""
        return False


ITEMS: dict[str, type[Item]] = {}


def register(item: type[Item]) -> None:
    ITEMS[item.key] = item


def sort_of(given: Mapping[str, Any]) -> type[Item]:
    return next((item for key, item in ITEMS.items() if given.get(key)), ITEMS["path"])


def items_of(proposal: Proposal) -> list[Item]:
    """A `file_change` is its own only item."""
    listed = proposal.change.get("changes", [proposal.change])
    return [sort_of(given)(proposal, index, given) for index, given in enumerate(listed)]


def texts_of(proposal: Proposal) -> list[dict[str, Any]]:
    """Each item with its long arguments. A purge leaves none."""
    return list(proposal.text.get("changes", [proposal.text])) if proposal.text else []


def without_text(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name not in LONG_ARGUMENTS}


def stale_ids(proposals: Sequence[Proposal]) -> set[int]:
    items = [item for proposal in proposals for item in items_of(proposal)]
    return {
        item.proposal.pk
        for sort in ITEMS.values()
        for item in sort.stale_among([item for item in items if isinstance(item, sort)])
    }


@contextmanager
def naming(index: int, label: str = "") -> Iterator[None]:
    """Has a refusal say which item it is about."""
    try:
        yield
    except Refusal as refusal:
        refusal.details["change"] = index
        refusal.message = f"{label or f'changes[{index}]'} — {refusal.message}"
        raise


class ItemsReview:
    template_name = "approvals/items.html"

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.items = items_of(proposal)

    @cached_property
    def stale(self) -> bool:
        return self.proposal.is_pending and any(item.stale for item in self.items)

    @property
    def can_approve(self) -> bool:
        return all(item.can_approve for item in self.items)

    @property
    def needs_own_page(self) -> bool:
        return len(self.items) > 1 or self.items[0].needs_own_page

    @property
    def shown(self) -> object:
        return [item.shown for item in self.items]

    @property
    def yes_label(self) -> str:
        if len(self.items) > 1:
            return _("Yes to all")
        if not self.stale:
            return _("Yes")
        given = self.items[0].given
        return _("Yes, all the same") if given.keys() & {"to", "delete"} else _("Yes, merged")

    def apply(self, owner: Actor, choices: Mapping[str, str]) -> None:
        for item in sorted(self.items, key=lambda item: item.turn):
            with naming(item.index, item.title()):
                item.apply(owner, choices)
