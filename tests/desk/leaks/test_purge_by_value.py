import base64
import io
import json
import sqlite3
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.urls import reverse

from approvals.deciding import approve
from desk.leaks.by_value import find_value, purge_value
from desk.leaks.value import Value
from dossier.reading import find_file
from office import transactions, wiping
from office.models import Event, Task
from office.refusals import Refusal
from people.services import create_person
from tests.support import at_once, stored_text

WORD = "Tilleul&Mûre/47"
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="about SQLite's own files")


def write(api, path, body, base_version=0, note="A note"):
    return api.ok("write", path=path, body=body, base_version=base_version, note=note)


def is_in_the_database_files():
    database = Path(connection.settings_dict["NAME"])
    files = [database, database.with_name(f"{database.name}-wal")]
    return any(b"tilleul" in file.read_bytes().lower() for file in files if file.exists())


def test_the_owner_sees_each_place_then_destroys_it_there(owner, owner_client, client, api, caplog):
    write(api, "door.md", f"Say {WORD} at the door.")
    write(api, "door.md", "Knock.", 1, note=f"Drop {WORD}")
    write(api, "shed.md", f"# Shed\n\nSay {WORD.upper()} here too.")
    change = {"path": "rules/x.md", "body": f"Never say {WORD}.", "base_version": 0}
    proposal = api.ok("propose", kind="file_change", note="A rule", **change)
    page = {"index.html": "<p>Tilleul&amp;Mûre/47</p>"}
    api.ok("deploy_site", site="shop", files=page, base_version=0, note="Launch")
    api.ok("create_record", module="orders", department="sales", data={"gate": [f"Use {WORD}"]}, key=WORD)
    api.ok("create_task", department="sales", title=f"Change {WORD}")
    person = create_person(actor=owner, name="Ana Roux", notes=f"Knows {WORD}")
    url = reverse("admin:purge_value")

    found = owner_client.post(url, {"value": WORD})
    kinds = ["file", "file", "file", "person", "proposal", "record", "task"]
    assert sorted(holder.kind for holder in found.context["due"]) == kinds
    assert "Say [purged] at the door." in found.text
    assert "no-store" in found["Cache-Control"]
    assert WORD in stored_text()

    done = owner_client.post(url, {"value": WORD, "understood": "on"}, follow=True)
    assert "Places purged: 7. Places that still hold it: 0." in done.text
    assert reverse("admin:backups") in done.text
    assert "tilleul" not in f"{stored_text()} {done.text} {caplog.text} {owner_client.cookies}".lower()
    assert api.ok("read", path="door.md", version=1)["body"] == "Say [purged] at the door."
    assert api.ok("read", search="Tilleul")["results"] == []
    assert client.get("/sites/shop/").text == "<p>[purged]</p>"
    person.refresh_from_db()
    assert (person.notes, Task.objects.get().title) == ("Knows [purged]", "Change [purged]")
    # An editor left open can't write it back.
    api.refused("stale_version", "write", path="shed.md", body=WORD, base_version=1, note="Late")
    approve(actor=owner, id=proposal["id"])
    assert find_file("rules/x.md").body == "Never say [purged]."
    group = Event.objects.filter(action="purged").last().group
    for page in (reverse("admin:activity"), reverse("admin:activity_group", args=[group])):
        assert owner_client.get(page).status_code == 200


@pytest.mark.parametrize(
    "spelling",
    [
        "Tilleul&Mu\u0302re/47",
        r"Tilleul\u0026M\u00FBre\/47",
        "Tilleul%26M%C3%BBre%2F47",
        "Tilleul&#38;M&#xfb;re/47",
        r"Tilleul\&Mûre/47",
    ],
)
def test_an_escaped_value_is_destroyed_too(owner, api, spelling):
    write(api, "a.md", f"Say {spelling}!")
    purge_value(actor=owner, value=WORD)
    assert find_file("a.md").body == "Say [purged]!"


def test_a_json_file_still_opens_and_a_longer_number_stays(owner, api):
    write(api, "a.json", '{"gate": 482193, "invoice": 14821930}')
    purge_value(actor=owner, value="482193")
    assert json.loads(find_file("a.json").body) == {"gate": "[purged]", "invoice": 14821930}


def test_ids_and_the_project_s_own_field_names_are_never_rewritten():
    id = "0198c2de-4821-7000-8000-000000000000"
    assert Value("4821").value([id, "code 4821"]) == [id, "code [purged]"]
    assert Value("edits").value({"edits": "edits"}) == {"edits": "[purged]"}


def test_what_stays_is_listed_with_a_link_and_a_reason(owner_client, api):
    write(api, "tilleul-4747.md", "Hello")
    data = {"first": "tille", "second": "ul-4747"}
    record = api.ok("create_record", module="orders", department="sales", data=data)
    image = base64.b64encode(b"\x89PNG\r\n\x1a\n tEXt tilleul-4747").decode()
    files = {"index.html": "Hi", "a.png": {"base64": image}}
    api.ok("deploy_site", site="shop", files=files, base_version=0, note="Launch")

    done = owner_client.post(
        reverse("admin:purge_value"), {"value": "tilleul-4747", "understood": "on"}, follow=True
    )

    left = {holder.url: holder.reason for holder in done.context["left"]}
    assert "file’s name" in left.pop(reverse("admin:file", args=["tilleul-4747.md"]))
    assert "in pieces" in left.pop(reverse("admin:record", args=[record["id"]]))
    assert "an image" in left.pop(reverse("admin:sites"))
    assert left == {}


def test_a_renamed_file_loses_its_old_name_and_keeps_its_history(owner, owner_client, api):
    write(api, "tilleul-4747/a.md", "Hello")
    api.ok("move_file", path="tilleul-4747/a.md", to="b.md", base_version=1, note="Rename")
    assert purge_value(actor=owner, value="tilleul-4747").left == []
    assert "tilleul" not in stored_text()
    old_name = Event.objects.filter(action="purged", key__startswith="unnamed").first().key
    assert api.ok("read", path=old_name, version=1)["body"] == "Hello"
    assert owner_client.get(reverse("admin:activity")).status_code == 200


@pytest.mark.parametrize("value", ["abc", "  a  ", "x" * 5001, "Purged", "a\0bcd"])
def test_a_value_that_cannot_be_purged_is_refused(owner, value):
    with pytest.raises(Refusal, match="Give the value itself"):
        purge_value(actor=owner, value=value)


def test_only_the_owner_finds_or_purges(staff, staff_client):
    for service in (find_value, purge_value):
        with pytest.raises(Refusal, match="Only the owner"):
            service(actor=staff, value=WORD)
    assert staff_client.post(reverse("admin:purge_value"), {"value": WORD}).status_code == 403


def test_the_command_reads_standard_input_and_never_prints_the_value(api, monkeypatch, capsys):
    def run(value, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{value}\n"))
        call_command("purge", *options)
        return capsys.readouterr().out

    write(api, "a.md", f"Say {WORD}")
    assert "a.md" in run(WORD, "--dry-run")
    assert WORD in find_file("a.md").body
    assert "Places purged: 1." in run(WORD)
    assert find_file("a.md").body == "Say [purged]"
    write(api, "tilleul-4747.md", "Hello")
    with pytest.raises(SystemExit):
        run("tilleul-4747")
    assert "tilleul" not in capsys.readouterr().out
    with pytest.raises(CommandError, match="Give the value itself"):
        run("")


@pytest.mark.django_db(transaction=True)
def test_others_write_between_the_turns_of_a_long_purge(owner, api, monkeypatch):
    for number in range(3):
        write(api, f"{number}.md", f"Say {WORD}")
    written = []

    def write_meanwhile(_seconds):
        if not written:
            written.extend(at_once([lambda: write(api, "late.md", f"Copied {WORD}")]))

    monkeypatch.setattr(transactions, "SECONDS_A_TURN", 0)
    monkeypatch.setattr(transactions.time, "sleep", write_meanwhile)
    assert purge_value(actor=owner, value=WORD).left == []
    assert find_file("late.md").body == "Copied [purged]"


@on_sqlite
@pytest.mark.django_db(transaction=True)
def test_during_a_backup_nobody_waits_and_the_job_is_finished_later(owner, api):
    write(api, "a.md", f"Say {WORD}")
    backup = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    backup.execute("BEGIN").execute("SELECT count(*) FROM dossier_file").fetchall()
    statements = []
    connection.connection.set_trace_callback(statements.append)

    assert not purge_value(actor=owner, value=WORD).is_finished
    assert not wiping.finish_wiping()
    assert not [statement for statement in statements if "TRUNCATE" in statement or "VACUUM" in statement]
    assert "tilleul" not in " ".join(each for each in statements if each.startswith("SELECT")).lower()
    write(api, "b.md", "Agents go on")

    backup.rollback()
    # Nothing of the purge is kept in memory: this is all that a restarted server does.
    assert wiping.finish_wiping()
    assert not is_in_the_database_files()
    backup.close()


@on_sqlite
@pytest.mark.django_db(transaction=True)
def test_a_large_database_is_compacted_only_once_it_is_quiet(owner, api, monkeypatch):
    write(api, "a.md", f"Say {WORD}")
    monkeypatch.setattr(wiping, "BYTES_COMPACTED_AT_ONCE", 0)
    assert not purge_value(actor=owner, value=WORD).is_finished
    Event.objects.update(at=Event.objects.earliest("at").at - wiping.QUIET)
    assert wiping.finish_wiping()


@on_sqlite
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("turn", [transactions.writing, transactions.writing_if_free])
def test_compacting_a_large_database_gives_way_to_a_write_but_not_to_a_read(owner, api, monkeypatch, turn):
    write(api, "a.md", f"Say {WORD}")
    monkeypatch.setattr(wiping, "BYTES_COMPACTED_AT_ONCE", 0)
    purge_value(actor=owner, value=WORD)
    Event.objects.update(at=Event.objects.earliest("at").at - wiping.QUIET)
    mark, looks, under_way = transactions._compacting_mark(), count(), threading.Event()

    def take_a_turn():
        under_way.wait(30)
        with suppress(OperationalError), turn():
            pass
        connection.close()

    def look_slowly():
        # By then it has the turn.
        if next(looks) == 20:
            under_way.set()
            while mark.exists() and other.is_alive():
                other.join(0.01)
        return mark.exists()

    slow_mark = SimpleNamespace(exists=look_slowly, touch=mark.touch, unlink=mark.unlink)
    monkeypatch.setattr(transactions, "_compacting_mark", lambda: slow_mark)
    monkeypatch.setattr(transactions, "_STEPS_BETWEEN_LOOKS", 100)
    (other := threading.Thread(target=take_a_turn)).start()
    assert wiping.finish_wiping() == (turn is transactions.writing_if_free)
    other.join()
    assert wiping.finish_wiping()
    assert not is_in_the_database_files()


def test_a_value_is_found_in_each_version_of_a_long_file_that_holds_it(owner, api):
    lines = [f"A line about order {number}" for number in range(2000)]
    for version, middle in enumerate(["Nothing", f"Say {WORD}", f"Say {WORD} again", "Nothing"]):
        body = "\n".join([*lines[:1000], middle, *lines[1000:]])
        api.ok("write", path="long.md", body=body, base_version=version, note="A note")
    [holder] = find_value(actor=owner, value=WORD)
    assert holder.old_versions == 2


@on_sqlite
@pytest.mark.django_db(transaction=True)
def test_an_index_that_takes_many_steps_to_merge_keeps_no_term(owner, api, monkeypatch):
    for number in range(12):
        words = " ".join(f"{letter}{number}x{each}" for letter in "az" for each in range(400))
        write(api, f"{number}.md", f"{words} {WORD * (number == 1)}")
    monkeypatch.setattr("dossier.search.index._PAGES_A_MERGE", 1)
    assert purge_value(actor=owner, value=WORD).is_finished
    assert not is_in_the_database_files()
    assert [found["path"] for found in api.ok("read", search="z7x399")["results"]] == ["7.md"]
