import pytest

from dossier.folders import move_folder
from dossier.reading import live_files
from office.models import Event
from tests.desk.activity.undoing import reasons, undo_now


@pytest.fixture
def move(owner, write):
    write(owner, "notes/a.md", "First")
    write(owner, "notes/deep/b.md", "Second")

    def move(folder, to):
        move_folder(actor=owner, folder=folder, to=to, note="Tidying")
        return Event.objects.filter(group=Event.objects.latest("id").group)

    return move


def paths():
    return sorted(live_files().filter(body__in=["First", "Second"]).values_list("path", flat=True))


def test_a_file_that_moved_again_stays_where_it_is_and_the_others_go_back(owner, move):
    first = move("notes", "old")
    move("old/deep", "kept")

    outcome = undo_now(owner, first)

    assert paths() == ["kept/b.md", "notes/a.md"]
    assert reasons(outcome) == {
        "notes/deep/b.md": "It was moved again since, to kept/b.md. Undo that move first."
    }


@pytest.mark.parametrize("together", [False, True])
def test_two_moves_are_undone_from_the_last_or_together(owner, move, together):
    first, second = move("notes", "old"), move("old", "older")

    for events in [first | second] if together else [second, first]:
        undo_now(owner, events)

    assert paths() == ["notes/a.md", "notes/deep/b.md"]
