import pytest

from desk.activity.undo import one_change
from dossier.reading import get_row
from office.models import Event
from tests.desk.activity.undoing import undo_now


@pytest.fixture
def move(api):
    def move(path, to):
        return api.ok("move_file", path=path, to=to, base_version=get_row(path).version, note="Tidy")

    return move


@pytest.fixture
def undo_last(owner):
    def undo_last():
        last = Event.objects.filter(kind="file").latest("id")
        events = list(Event.objects.filter(group=last.group) if last.group else one_change(last))
        assert undo_now(owner, events).left == []

    return undo_last
