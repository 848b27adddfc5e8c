"""Says what a module's fields mean."""

from collections.abc import Collection, Mapping
from typing import Any

from django.utils.translation import gettext as _

from office.actors import require_scope
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.transactions import writing
from records.content import as_lines
from records.models import Module
from records.modules import change_settings, checked_label, get_module, require_writable
from records.shapes.queries import redescribed


def describe_module(
    *,
    actor: Actor,
    name: str,
    label: str | None = None,
    shape: Mapping[str, Any] | None = None,
    forget: Collection[str] = (),
) -> Module:
    """Merges `shape` into the module's. The keys in `forget` are guessed again."""
    require_scope(actor, Scope.RECORDS)
    if label is None and shape is None and not forget:
        raise invalid_argument("shape", _("Send a shape, or a label."))
    label = label if label is None else checked_label(actor, label)
    shape = shape or {}
    module = _module_to_describe(actor, name, {*shape, *forget})
    # Ahead of the turn to write, as it reads every record. Inside, what it read is remembered.
    redescribed(module, shape, forget=forget)
    screen_secrets(actor=actor, place=module.name, parts={"shape": as_lines(dict(shape))})
    with writing():
        module = _module_to_describe(actor, name, {*shape, *forget})
        described = redescribed(module, shape, forget=forget)
        owner_keys = {*module.owner_keys, *(shape if actor.is_owner else ())} & described.keys()
        change_settings(actor, module, label=label, shape=described, owner_keys=sorted(owner_keys))
    return module


def _module_to_describe(actor: Actor, name: str, keys: set[str]) -> Module:
    module = get_module(name)
    require_writable(actor, module)
    if not actor.is_owner and (taken := sorted(keys.intersection(module.owner_keys))):
        message = _("The owner set this part of the shape, and alone can change it: %(keys)s.")
        raise Refusal("forbidden", message % {"keys": ", ".join(taken)}, keys=taken)
    return module
