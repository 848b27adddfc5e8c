"""All that is held on one person, for them to read or take elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from desk.privacy.mentions import Mention, find_mentions
from desk.privacy.traces import Traces
from office.actors import require_owner
from office.company import current_company
from office.models import Actor, Event
from people.details import Details
from people.models import Person, Suggestion
from people.queries import get_person
from records.formatting import labelled_values
from records.models import Record
from records.shapes.queries import reader_for, shape_of
from records.subjects import RecordSubject


class Share(TextChoices):
    WHOLE = "whole", _("The whole record")
    WORDS = "words", _("Only the excerpt")
    NOTHING = "nothing", _("Leave it out")


@dataclass(frozen=True)
class Item:
    """Something that could go out."""

    mention: Mention
    record: Record | None

    @property
    def is_linked(self) -> bool:
        return bool(self.mention.is_own and self.record and self.record.person_id)

    @property
    def words(self) -> str:
        return self.mention.certain or self.mention.doubtful

    @property
    def shown(self) -> dict[str, str]:
        if self.record is None:
            return {}
        return labelled_values(self.record.data, reader=reader_for(shape_of(self.record.module)))

    @property
    def choices(self) -> list[Share]:
        return [Share.WHOLE] * bool(self.record) + [Share.WORDS] * bool(self.words) + [Share.NOTHING]

    @property
    def unreviewed(self) -> Share:
        """What can't be about someone else."""
        return Share.WHOLE if self.is_linked else Share.WORDS if self.mention.certain else Share.NOTHING

    @property
    def suggested(self) -> Share:
        """A record that names them, and that never had a link, is most often theirs."""
        is_loose = self.record and not self.record.person_id and not self.mention.is_own
        return Share.WHOLE if is_loose and self.mention.certain else self.unreviewed

    @property
    def warning(self) -> str:
        if self.record and self.mention.is_own and not self.is_linked:
            return str(_("It was linked to them, and no longer is. It may be someone else’s."))
        if self.record and self.record.person_id and not self.is_linked:
            return str(_("It is linked to someone else."))
        if not (self.is_linked or self.mention.certain or self.mention.is_companys_text):
            return str(_("This could be someone else."))
        return ""


def items_on(traces: Traces) -> list[Item]:
    """What needs a decision comes first."""
    mentions = [each for each in find_mentions(traces) if each.is_own or each.certain or each.doubtful]
    ids = [mention.key for mention in mentions if mention.kind == Event.Kind.RECORD]
    records = {str(id): record for id, record in RecordSubject.rows.in_bulk(ids).items()}
    items = [Item(mention, records.get(mention.key)) for mention in mentions]
    return sorted(items, key=lambda item: (item.is_linked, item.record.serial if item.record else 0))


def data_held_on(*, actor: Actor, id: str | UUID, shares: Mapping[str, str] | None = None) -> dict[str, Any]:
    """`shares` holds the owner's choice for each mention that they reviewed, by its id."""
    require_owner(actor)
    person = get_person(id, or_deleted=True)
    traces = Traces(person)
    versions = Person.history.filter(id__in=traces.ids).order_by("history_id")
    suggestions = Suggestion.objects.filter(person__in=traces.ids)
    items = [(item, (shares or {}).get(item.mention.id, item.unreviewed)) for item in items_on(traces)]
    return {
        "held_by": current_company().name,
        "made_at": timezone.now(),
        "person": {"id": person.id, **Details.of(person).as_dict()},
        "history": [{"id": row.id, **_version(row), **Details.of(row).as_dict()} for row in versions],
        "given_in_site_forms": list(suggestions.values("at", "name", "email", "phone")),
        "records": [
            _record(item.record, traces) for item, share in items if share == Share.WHOLE and item.record
        ],
        "mentions": [_mention(item) for item, share in items if share == Share.WORDS],
        "files_that_name_them": [
            item.mention.subject.label
            for item, share in items
            if item.mention.kind == Event.Kind.FILE
            and item.mention.subject
            and (shares is None or share != Share.NOTHING)
        ],
    }


def _record(record: Record, traces: Traces) -> dict[str, Any]:
    """Of its past, only what was linked to them: an earlier version may be about someone else."""
    versions = record.history.filter(person__in=traces.ids).order_by("version")
    return {
        "id": record.id,
        "module": record.module.label,
        "key": record.key,
        "data": record.data,
        "deleted": record.deleted,
        "history": [{**_version(row), "key": row.key, "data": row.data} for row in versions],
    }


def _mention(item: Item) -> dict[str, Any]:
    about = {"module": item.record.module.label, "at": item.record.created_at} if item.record else {}
    return {"in": item.mention.kind, "id": item.mention.key, **about, "words": item.words}


def _version(row: Any) -> dict[str, Any]:
    return {"version": row.version, "at": row.history_date, "note": row.history_change_reason or ""}
