"""Lets a write that must be one transaction do its slow, pure work before it takes the turn.

The checks still run inside the transaction, on what it finds there. They only meet answers that are known.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def rehearsing() -> Iterator[None]:
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def rehearsed(function: Callable[..., T], *arguments: Hashable) -> T:
    """Inside `rehearsing()`, each call is made once. The function must depend on its arguments alone."""
    if (answers := _answers.get()) is None:
        return function(*arguments)
    if (call := (function, arguments)) not in answers:
        answers[call] = function(*arguments)
    answer: T = answers[call]
    return answer
