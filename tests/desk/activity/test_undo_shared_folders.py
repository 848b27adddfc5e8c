from dossier.folders import move_folder
from dossier.sharing.queries import shared_files
from dossier.sharing.services import set_shared
from office.models import Event
from tests.desk.activity.undoing import take_back, undo_now


def read_by_staff():
    return [file.path for file in shared_files()]


def test_staff_keep_their_files_when_a_folders_move_is_undone_and_redone(owner, write):
    for path in ("team/howto/a.md", "team/b.md", "team/private.md"):
        write(owner, path, f"About {path}")
    set_shared(actor=owner, path="team/howto", shared=True)
    set_shared(actor=owner, path="team/b.md", shared=True)
    move_folder(actor=owner, folder="team", to="Crew", note="Tidy")
    assert read_by_staff() == ["Crew/b.md", "Crew/howto/a.md"]

    outcome = undo_now(owner, Event.objects.filter(group=Event.objects.latest("id").group))
    assert (read_by_staff(), outcome.left) == (["team/b.md", "team/howto/a.md"], [])

    take_back(owner, outcome)
    assert read_by_staff() == ["Crew/b.md", "Crew/howto/a.md"]
