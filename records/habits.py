"""What a module's latest records have in common, which forms and buttons offer again."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from office.text import fold
from records.models import Data, Module
from records.reading import stream

RECORDS_LOOKED_AT = 500
LONGEST_CHOICE = 60


def latest_rows(module: Module) -> list[Data]:
    """Newest first."""
    return [data for _serial, data in stream(module.live_records().order_by("-serial")[:RECORDS_LOOKED_AT])]


def values_in_use(values: Iterable[Any]) -> dict[str, int]:
    """The short texts, most used first. Each has its most used spelling, and the uses of them all."""
    texts = Counter(
        value.strip()
        for value in values
        if isinstance(value, str) and 0 < len(value.strip()) <= LONGEST_CHOICE and value.isprintable()
    )
    spellings: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for text, count in texts.most_common():
        uses[spellings.setdefault(fold(text), text)] += count
    return dict(uses.most_common())
