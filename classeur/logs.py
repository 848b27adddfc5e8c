"""Logs that never quote what the guard would refuse."""

import logging

from office.guard import Policy, scan


class DiscreetFormatter(logging.Formatter):
    """Withholds each line that holds a secret or a contact: a database error can quote a whole row."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        lines = text.split("\n")
        for finding in scan(text, Policy()):
            lines[finding.line - 1] = f"[line withheld: {finding.kind}]"
        return "\n".join(lines)
