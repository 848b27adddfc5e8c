"""One file of a draft, against the site as it is now."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from approvals.file_items import MOST_QUESTIONS
from dossier.bodies import BODY_LIMIT
from dossier.models import Site
from dossier.sites.checks import Body
from dossier.sites.reading import body_of, live_body, live_entry
from office.merging import Choices, Conflict, merge, merge_json
from office.refusals import Refusal


def body_at(site: Site, version: int, path: str) -> Body | None:
    """None where the site had no such file. A purged text is empty."""
    entry = site.files_at(version).filter(key=path.lower()).first() if site.pk else None
    with suppress(Refusal):
        return body_of(entry) if entry else None
    return ""


@dataclass
class DraftPage:
    """A body of None is a file that is absent."""

    path: str
    base: Body | None
    current: Body | None
    proposed: Body | None

    @classmethod
    def of(cls, site: Site, base_version: int, path: str, proposed: Body | None) -> "DraftPage":
        entry = live_entry(site, path)
        current = live_body(entry) if entry else None
        base = current if site.version == base_version else body_at(site, base_version, path)
        return cls(path, base, current, proposed)

    @property
    def after(self) -> Body | None:
        """Where there is a conflict, the site's own side of it."""
        return self._unsettled[0]

    @property
    def conflicts(self) -> list[Conflict]:
        return self._unsettled[1]

    @property
    def texts(self) -> tuple[str, str] | None:
        """Before and after, where both can be read on a page."""
        before, after = self.current or "", self.after or ""
        if isinstance(before, str) and isinstance(after, str) and max(len(before), len(after)) <= BODY_LIMIT:
            return before, after
        return None

    def settled(self, choices: Choices) -> Body | None:
        return self._merge(choices)[0] if self.conflicts else self.after

    @cached_property
    def _unsettled(self) -> tuple[Body | None, list[Conflict]]:
        return self._merge({})

    def _merge(self, choices: Choices) -> tuple[Body | None, list[Conflict]]:
        if self.current in (self.base, self.proposed):
            return self.proposed, []
        if self.proposed == self.base:
            return self.current, []
        sides = self.base, self.current, self.proposed
        texts = [side for side in sides if isinstance(side, str) and 0 < len(side) <= BODY_LIMIT]
        if len(texts) == len(sides):
            by_format = merge_json if self.path.lower().endswith((".json", ".webmanifest")) else merge
            merged = by_format(texts[0], texts[1], texts[2], choices)
            if len(merged.conflicts) <= MOST_QUESTIONS:
                return merged.text, merged.conflicts
        whole = Conflict(
            _("No file") if self.current is None else _("The whole file, as the site has it"),
            _("No file") if self.proposed is None else _("The whole file, as the draft has it"),
            can_keep_both=False,
        )
        return self.proposed if choices.get(0) == "proposed" else self.current, [whole]
