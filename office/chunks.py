from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def in_chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """As `itertools.batched`, which came with Python 3.12."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
