import pytest
from django.urls import reverse

from dossier.checks import Change
from dossier.folders import move_folder, start_moving_folder
from dossier.reading import find_file
from dossier.services import apply_change, restore_file, write_file
from dossier.sharing.queries import shared_files
from dossier.sharing.services import set_shared
from office.models import Event
from office.refusals import Refusal
from tests.support.forms import forms_of

LIST = "/admin/shared/"


@pytest.fixture
def put(owner):
    def put(path, body="Text"):
        write_file(actor=owner, path=path, body=body, base_version=0, note="Test")

    return put


@pytest.fixture
def share(owner):
    return lambda path: set_shared(actor=owner, path=path, shared=True)


@pytest.fixture
def change(owner):
    def change(path, **how):
        apply_change(
            actor=owner, change=Change(path=path, base_version=find_file(path).version, **how), note="Test"
        )

    return change


def shared():
    return list(shared_files().values_list("path", flat=True))


def undo_last(client):
    preview = client.get(reverse("admin:undo", args=[Event.objects.latest("id").id]))
    [form] = [form for form in forms_of(preview) if "undo" in form.action]
    form.send(client)


def test_nothing_is_shared_until_the_owner_says_so(put, owner_client, staff, staff_client):
    put("prices.md", "# Our prices")
    assert LIST not in staff_client.get(reverse("admin:people")).text
    with pytest.raises(Refusal):
        set_shared(actor=staff, path="prices.md", shared=True)
    owner_client.post(reverse("admin:set_shared", args=["prices.md"]), {"shared": "yes"})
    assert LIST in staff_client.get(reverse("admin:people")).text
    assert "Our prices" in staff_client.get(LIST).text
    assert "Stop sharing" in owner_client.get(LIST).text
    assert staff_client.get(reverse("admin:shared_file", args=["PRICES.md"])).status_code == 200
    for page in ("file", "file_history", "file_edit", "set_shared"):
        assert staff_client.post(reverse(f"admin:{page}", args=["prices.md"])).status_code == 403
    undo_last(owner_client)
    assert shared() == []


def test_a_folder_shares_what_is_inside_it_and_not_its_neighbours(put, share):
    for path in ("desk/a.md", "desk-private/b.md", "desk.md", "desks/c.md"):
        put(path)
    share("Desk")
    put("desk/deep/new.md")
    assert shared() == ["desk/a.md", "desk/deep/new.md"]


def test_staff_pages_are_the_same_whatever_else_the_dossier_holds(put, share, change, staff_client):
    put("desk/a.md", "# Kiln\nGlaze, [pay](../pay.md), [[Salaries]], [old](../old.md), [hr](hr/), [b](b.md)")
    put("desk/b.md", "# Wheel\nClay")
    share("desk")
    urls = [
        LIST,
        f"{LIST}?folder=hr",
        *(f"{LIST}?q={words}" for words in ("glaze clay", "bonus", '"glaze bonus"')),
    ]
    urls += [f"{LIST}file/{path}" for path in ("desk/a.md", "pay.md", "old.md", "hr/gone.md", "hr/")]

    def seen():
        pages = [staff_client.get(url) for url in urls]
        return [(page.status_code, page.text.partition("<main")[2].partition("</main")[0]) for page in pages]

    before = seen()
    for path in ("pay.md", "old.md", "hr/gone.md", "hr/kept.md"):
        put(path, "# Salaries\nGlaze bonus, see [a](/desk/a.md)")
    change("old.md", to="hr/moved.md")
    change("hr/gone.md", delete=True)
    assert seen() == before
    assert [status for status, _text in before] == [200] * 6 + [404] * 4
    assert all(title in before[2][1] for title in ("Kiln", "Wheel"))
    assert f'href="{LIST}file/desk/b.md"' in before[5][1]


def test_sharing_follows_a_file_that_moves_and_comes_back(put, share, change, owner_client):
    put("a.md")
    share("a.md")
    change("a.md", to="b.md")
    assert shared() == ["b.md"]
    undo_last(owner_client)
    assert shared() == ["a.md"]
    put("b.md", "Private")
    assert shared() == ["a.md"]


@pytest.mark.parametrize("place", ["desk", "desk/a.md"])
def test_a_restored_file_is_shared_again_but_not_a_new_one_in_its_place(owner, put, share, change, place):
    put("desk/a.md")
    share(place)
    change("desk/a.md", delete=True)
    assert shared() == []
    restore_file(actor=owner, path="desk/a.md", version=1, base_version=0, note="Test")
    assert shared() == ["desk/a.md"]
    change("desk/a.md", delete=True)
    put("desk/a.md", "Private")
    assert shared() == []


@pytest.mark.parametrize("move", [move_folder, start_moving_folder])
def test_a_folder_stays_shared_through_renames_but_never_opens_one_that_it_joins(
    owner, put, share, change, move
):
    put("desk/in/a.md")
    put("hr/in/pay.md")
    share("desk/in")
    change("desk/in/a.md", to="desk/in/b.md")
    move(actor=owner, folder="desk", to="counter", note="Test")
    put("desk/in/private.md")
    assert shared() == ["counter/in/b.md"]
    move(actor=owner, folder="counter", to="hr", note="Test")
    assert shared() == []


def test_staff_fill_only_shared_templates_from_their_own_records(api, put, share, staff_client):
    put("templates/a.md", "For {{ label }}")
    put("templates/private.md")
    share("templates/a.md")
    own, other = (
        api.ok("create_record", module=name, department=name, data={"label": "Clay"})["id"]
        for name in ("sales", "finance")
    )
    assert "private" not in staff_client.get(reverse("admin:record_templates", args=[own])).text
    for page in ("admin:record_document", "admin:record_print"):
        assert "For Clay" in staff_client.get(reverse(page, args=[own, "templates/a.md"])).text
        assert staff_client.get(reverse(page, args=[own, "templates/private.md"])).status_code == 404
        assert staff_client.get(reverse(page, args=[other, "templates/a.md"])).status_code == 403
