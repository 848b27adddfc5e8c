"""A site's draft, as an item of a change set."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.encoding import force_bytes
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from approvals.file_items import Question
from approvals.items import Item
from dossier.models import Site
from dossier.sites.checks import Body, screen_deploy
from dossier.sites.deploys import deploy_site
from dossier.sites.reading import changes_in, site_or_new
from office.actors import require_scope
from office.catalogue.arguments import Arguments, Text
from office.guard import Policy
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal
from sites.draft_pages import DraftPage, body_at
from sites.drafts import clear_draft, open_drafts
from sites.models import Draft


class DraftArguments(Arguments):
    draft = Text(required=False, help_text=gettext_lazy("From deploy_site."))


@dataclass(frozen=True)
class Row:
    page: DraftPage
    questions: list[Question]

    def settled(self, choices: Mapping[str, str]) -> Body | None:
        return self.page.settled(dict(enumerate(question.answer_in(choices) for question in self.questions)))


class DraftItem(Item):
    """After a yes, shows the deploy that it made."""

    key = "draft"
    arguments = DraftArguments
    template_name = "sites/draft.html"

    @classmethod
    def check(cls, actor: Actor, given: dict[str, Any], note: str, policy: Policy) -> dict[str, Any]:
        require_scope(actor, Scope.SITES)
        draft = open_drafts().filter(id=given["draft"]).first()
        if draft is None:
            message = _("There is no such draft, or it was cleared. Make another with deploy_site.")
            raise Refusal("not_found", message)
        # The draft may give a contact that this set withdraws, or that only another proposal makes public.
        texts = dict(draft.files.values_list("path", "text"))
        screen_deploy(actor, Site(name=draft.site), texts, draft.note, policy)
        return {"draft": draft.id}

    @cached_property
    def draft(self) -> Draft:
        return Draft.objects.select_related("actor").get(id=self.given["draft"])

    @cached_property
    def site(self) -> Site:
        return site_or_new(self.draft.site)

    @property
    def places(self) -> list[str]:
        return [self.site.folder]

    @property
    def name(self) -> str:
        return _("the site “%(site)s”") % {"site": self.draft.site}

    def title(self, *, exact: bool = False) -> str:
        wording = _("Change %(path)s") if self.draft.base_version else _("Create %(path)s")
        return wording % {"path": self.site.folder if exact else self.name}

    @property
    def has_moved_on(self) -> bool:
        return self.site.version != self.draft.base_version

    @property
    def stale(self) -> bool:
        return self.proposal.is_pending and (self.has_moved_on or not self.draft.is_open)

    @property
    def can_approve(self) -> bool:
        return self.draft.is_open

    @property
    def needs_own_page(self) -> bool:
        return True

    @property
    def applied_version(self) -> int | None:
        version: int | None = self.proposal.applied_versions.get(str(self.index))
        return version

    @cached_property
    def rows(self) -> list[Row]:
        """The files that change or clash, pages first."""
        pages = sorted(self._pages(), key=lambda page: not page.path.lower().endswith((".html", ".htm")))
        # With the version in its name, an answer never carries over to another conflict.
        prefix = f"choice-{self.index}-{self.site.version}"
        return [
            Row(
                page,
                [
                    Question(f"{prefix}-{place}-{n}", each.field, each)
                    for n, each in enumerate(page.conflicts)
                ],
            )
            for place, page in enumerate(pages)
            if page.conflicts or page.after != page.current
        ]

    @property
    def shown(self) -> object:
        def digest(body: Body | None) -> str:
            return hashlib.sha256(force_bytes(body or "")).hexdigest()

        pages = [[row.page.path, digest(row.page.after), digest(row.page.proposed)] for row in self.rows]
        return [self.site.version, self.draft.is_open, pages]

    @property
    def texts(self) -> dict[str, str]:
        pages = (row.page for row in self.rows)
        return {
            f"{self.site.folder}/{page.path}": page.after for page in pages if isinstance(page.after, str)
        }

    def apply(self, owner: Actor, choices: Mapping[str, str]) -> None:
        settled = [(row.page, row.settled(choices)) for row in self.rows]
        self.proposal.edited |= any(body != page.proposed for page, body in settled)
        if not (changed := {page.path: body for page, body in settled if body != page.current}):
            return
        deployed = deploy_site(
            actor=owner,
            site=self.site.name,
            files={path: body for path, body in changed.items() if body is not None},
            remove=[path for path, body in changed.items() if body is None],
            base_version=self.site.version,
            note=self.draft.note,
            credit=self.draft.actor,
        )
        self.proposal.applied_versions[str(self.index)] = deployed.site.version

    def release(self) -> None:
        clear_draft(self.given["draft"])

    @property
    def is_released(self) -> bool:
        return not self.draft.is_open

    def _pages(self) -> list[DraftPage]:
        site, draft = self.site, self.draft
        if self.proposal.is_pending and draft.is_open:
            return [
                DraftPage.of(site, draft.base_version, file.path, file.body) for file in draft.files.all()
            ]
        if not (version := self.applied_version):
            return []
        paths = [
            change.entry.path for change in changes_in(site, [site.deploys.get(version=version)])[version]
        ]
        before = {path: body_at(site, version - 1, path) for path in paths}
        return [DraftPage(path, old, old, body_at(site, version, path)) for path, old in before.items()]
