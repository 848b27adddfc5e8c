"""Reads everything again, for what came in before the guard knew it."""

from collections.abc import Iterator

from office.registry.subjects import Scanned, Subject
from office.screening import company_policy, describe, findings_in


def flagged(kind: type[Subject]) -> Iterator[tuple[Scanned, list[str]]]:
    policy = company_policy()
    for text in kind.scanned():
        if findings := findings_in(text.parts, policy)[:10]:
            yield text, [describe(part, finding) for part, finding in findings]
