"""The owner's choices for the dashboard: a card's target, whether it shows, and where."""

from collections.abc import Mapping
from decimal import Decimal
from typing import TypeVar

from django.db.models import F

from desk.dashboard.models import CardSettings
from office.actors import require_owner
from office.models import Actor, Department
from office.transactions import writing
from records.models import Module
from records.modules import get_module

T = TypeVar("T")


def settings_of(module: Module) -> CardSettings:
    return module.card if hasattr(module, "card") else CardSettings(module=module)


def arrangement() -> dict[Department, list[CardSettings]]:
    """Every card, in order. A department comes where its first card does. Archives have none."""
    modules = Module.objects.filter(archived=False).select_related("card", "department")
    modules = modules.prefetch_related("archives")
    departments: dict[Department, list[CardSettings]] = {}
    for module in modules.order_by(F("card__position").asc(nulls_last=True), "id"):
        departments.setdefault(module.department, []).append(settings_of(module))
    return departments


def shown_cards(arranged: Mapping[Department, list[CardSettings]]) -> list[CardSettings]:
    return [card for cards in arranged.values() for card in cards if not card.hidden]


def set_target(*, actor: Actor, module: str, target: Decimal | None) -> None:
    require_owner(actor)
    with writing():
        CardSettings.objects.update_or_create(module=get_module(module), defaults={"target": target})


def hide_card(*, actor: Actor, module: str, hidden: bool) -> None:
    require_owner(actor)
    with writing():
        CardSettings.objects.update_or_create(module=get_module(module), defaults={"hidden": hidden})


def move_card(*, actor: Actor, module: str, step: int, with_department: bool = False) -> None:
    """One place up (-1) or down (1) within its department, or the whole department among the others."""
    require_owner(actor)
    with writing():
        moved, groups = settings_of(get_module(module)), list(arrangement().values())
        for group in [group for group in groups if moved in group]:
            if with_department:
                _shift(groups, group, step)
            else:
                _shift(group, moved, step)
        cards = [card for group in groups for card in group]
        for position, card in enumerate(cards):
            card.position = position
        CardSettings.objects.bulk_create(
            cards, update_conflicts=True, unique_fields=["module"], update_fields=["position"]
        )


def _shift(items: list[T], item: T, step: int) -> None:
    index = items.index(item)
    items.insert(max(0, index + step), items.pop(index))
