from datetime import timedelta

from django.db.models import F

from approvals.file_changes import propose_file_change
from desk.notices.delivery import deliver_due
from desk.notices.models import Destination
from dossier.checks import Change
from office.models import Event


def propose(agent, path="rules/prices.md"):
    change = Change(path=path, base_version=0, body="A confidential body")
    return propose_file_change(actor=agent, change=change, note="A confidential note")[0]


def let_pass(seconds):
    Event.objects.update(at=F("at") - timedelta(seconds=seconds))
    Destination.objects.update(not_before=F("not_before") - timedelta(seconds=seconds))


def deliver_after(seconds):
    let_pass(seconds)
    deliver_due()
