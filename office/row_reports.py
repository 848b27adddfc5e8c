"""What the imports of people and of records say about the rows that they leave out."""

from collections.abc import Iterable, Mapping

from django.utils.translation import gettext as _

from office.guard import KIND_LABELS, Policy, scan_secrets
from office.imports import LeftOut, Notice
from office.screening import findings_in


def line_name(line: int) -> str:
    return _("Line %(line)d") % {"line": line}


def refused_lines(reasons: Iterable[tuple[int, str]]) -> list[LeftOut]:
    return [LeftOut(line_name(line), reason, line) for line, reason in sorted(reasons)]


def file_notices(notices: Iterable[str]) -> list[LeftOut]:
    return [Notice(_("File"), notice) for notice in notices]


def secret_problem(parts: Mapping[str, str]) -> str:
    """Asks the guard ahead of the services, which would log a blocked write at every preview."""
    if found := findings_in(parts, Policy(), scan_secrets):
        message = _("This row seems to hold a secret (%(kind)s). Take it out and import again.")
        return message % {"kind": KIND_LABELS[found[0][1].kind]}
    return ""
