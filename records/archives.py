"""Makes room in a module by moving its old records into a read-only one."""

from datetime import date, datetime, time
from itertools import count

from django.utils.translation import gettext as _

from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import invalid_argument
from office.transactions import writing
from records.formatting import format_moment
from records.models import Module, Record
from records.modules import get_module, log_module, mark_changed, require_writable, start_module
from records.reading import stream
from records.values import as_day, company_zone, getter

_KEPT_OF_A_NAME = 60


def serials_older_than(*, module: Module, before: date, field: str = "") -> list[int]:
    """By the date in `field`, or with none by the day of creation. A record with no date there stays."""
    zone, records = company_zone(), module.live_records()
    if not field:
        created = records.filter(created_at__lt=datetime.combine(before, time(), zone))
        return list(created.values_list("serial", flat=True))
    read = getter(field)
    return [serial for serial, data in stream(records) if (as_day(read(data), zone) or before) < before]


def archive_records(*, actor: Actor, module: str, before: date, field: str = "") -> Module:
    """Gives the new archive. Its records keep their ids, versions, history and links."""
    require_owner(actor)
    with writing():
        source = get_module(module)
        require_writable(actor, source)
        serials = serials_older_than(module=source, before=before, field=field)
        if not serials:
            raise invalid_argument("before", _("No record is older than this date."))
        archive = _start_archive(actor, source, before)
        Record.objects.filter(serial__in=serials).update(module=archive)
        mark_changed(source, written=len(serials))
        mark_changed(archive)
        log_module(actor, source, Event.Action.ARCHIVED, archive=archive.name, count=len(serials))
    return archive


def _start_archive(actor: Actor, source: Module, before: date) -> Module:
    stem = f"{source.name[:_KEPT_OF_A_NAME]}-archive-{before}"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(name for name in names if not Module.including_removed.filter(name=name).exists())
    label = _("%(module)s, before %(date)s") % {
        "module": source.label[:_KEPT_OF_A_NAME],
        "date": format_moment(datetime.combine(before, time()), with_time=False),
    }
    archive = start_module(actor=actor, name=name, label=label, department=source.department_id)
    archive.archived = archive.protected = True
    archive.archive_of = source
    archive.save(update_fields=["archived", "protected", "archive_of"])
    return archive
