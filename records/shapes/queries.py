"""A module's shape as it stands. An archive has that of the module that it came from."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

from office.company import current_company
from office.models import Company
from records.models import Data, Module, compact_json
from records.modules import MOST_MODULES
from records.reading import stream_module
from records.shapes.checks import checked_shape
from records.shapes.guessing import guess_shape, statuses_in
from records.shapes.reader import Reader
from records.shapes.shape import COUNTED, FIELD_KEYS, Described, Shape
from records.shapes.statuses import folded_status, status_key
from records.shapes.survey import Rows, Survey

_BOOKINGS = re.compile("booking|reservation|rendez|rdv|appointment")
_SURVEYS_KEPT = 100

# A module's id and revision.
State = tuple[int, str]


def shape_of(module: Module) -> Shape:
    """Shared between callers, so not to be changed."""
    return _shape(_states(module), compact_json(module.source.shape), module.source.name)


def shape_of_rows(
    rows: Sequence[Data],
    *,
    module: Module | None = None,
    name: str = "",
    shape: Mapping[str, Any] | None = None,
    forget: Collection[str] = (),
) -> Shape:
    """The shape that a module, or a new one called `name`, would have with these rows and `shape` set."""
    survey, every_row = _with_rows(module, rows)
    described = _merged(module, shape or {}, forget, survey, every_row)
    return guess_shape(survey, described, every_row, module.source.name if module else name)


def redescribed(module: Module, shape: Mapping[str, Any], *, forget: Collection[str] = ()) -> Described:
    """What the module would store with `shape` merged in, which is refused if it is not valid."""
    return _merged(module, shape, forget, *_with_rows(module, ()))


def shape_by(module: Module) -> str:
    return "owner" if module.source.owner_keys else "agent" if module.source.shape else "guess"


def reader_for(shape: Shape, company: Company | None = None) -> Reader:
    company = company or current_company()
    return Reader(shape, ZoneInfo(company.timezone), company.currency)


def readers_for(modules: Iterable[Module]) -> dict[Module, Reader]:
    return {module: reader_for(shape_of(module)) for module in set(modules)}


def survey_of(module: Module) -> Survey:
    return Survey.merged(map(_survey, _states(module)))


def holds_bookings(module: Module) -> bool:
    return bool(module.source.shape.get("capacity") or _BOOKINGS.search(module.name))


def _with_rows(module: Module | None, rows: Sequence[Data]) -> tuple[Survey, Rows]:
    states = _states(module) if module else ()
    return Survey.merged([*map(_survey, states), Survey.of(rows)]), lambda: chain(_rows(*states), rows)


def _merged(
    module: Module | None, shape: Mapping[str, Any], forget: Collection[str], survey: Survey, rows: Rows
) -> Described:
    described = {**(module.source.shape if module else {}), **checked_shape(shape, survey.samples)}
    described = {
        key: value
        for key, value in described.items()
        # To name no field is a choice. Any other null takes a choice back.
        if key not in forget and (value is not None or key in FIELD_KEYS)
    }
    if "not_counted" in shape or "not_counted" in forget:
        described.pop(COUNTED, None)
    if shape.get("not_counted") is not None:
        guessed = guess_shape(survey, described, rows)
        listed = set(map(status_key, [*described["not_counted"], *guessed.owed]))
        present = map(folded_status, statuses_in(survey, guessed))
        described[COUNTED] = [status for status in present if status_key(status) not in listed]
    return described


def _states(module: Module) -> tuple[State, ...]:
    return tuple((each.id, each.revision) for each in module.source.with_archives())


@lru_cache(maxsize=2 * MOST_MODULES)
def _shape(states: tuple[State, ...], described: str, module: str) -> Shape:
    survey = Survey.merged(map(_survey, states))
    return guess_shape(survey, json.loads(described), lambda: _rows(*states), module)


@lru_cache(maxsize=_SURVEYS_KEPT)
def _survey(state: State) -> Survey:
    return Survey.of(_rows(state))


def _rows(*states: State) -> Iterator[Data]:
    for id, _revision in states:
        yield from (data for _serial, data in stream_module(id))
