import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from approvals.deciding import approve
from desk.privacy.erasure import Attempt, Notes, erase_person
from desk.privacy.merging import merge_people
from desk.privacy.traces import Traces
from office.admin.uploads import get_upload, keep_upload
from office.models import Event, Task
from office.questions import answer_question
from office.refusals import Refusal
from office.text import fold
from people.models import Person
from people.queries import search_people
from people.services import create_person, delete_person, update_person
from people.visitors import match_or_create
from records.services import delete_record, update_record
from tests.support import stored_text

TRACES = r"eloise|u00c9lo|kervadec|tanguy|lilou|@example\.com|39\W?98\W?(12\W?34|00\W?0[79])"


def every_table():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            yield table, fold(repr(cursor.fetchall()))


def erase(owner, person, **options):
    person.refresh_from_db()
    return erase_person(actor=owner, id=person.id, base_version=person.version, **options)


def data_of(record):
    record.refresh_from_db()
    return record.data


@pytest.mark.django_db(transaction=True)
def test_afterwards_no_table_holds_a_trace(owner, owner_client, agent, api, add_record, eloise):
    earlier = create_person(actor=owner, name="Lilou Kervadec", emails=["lilou@example.com"])
    twin = create_person(actor=owner, name="E. Kervadec", phones=["0639980007"])
    delete_person(actor=owner, id=earlier.id, base_version=1)
    update_person(actor=agent, id=twin.id, base_version=1, emails=earlier.emails)
    gift = add_record({"for": "lilou@example.com"}, person=twin)
    merge_people(actor=owner, id=eloise.id, base_version=1, other_id=twin.id, other_version=2)
    update_person(actor=agent, id=eloise.id, base_version=2, name="Éloïse Tanguy")
    match_or_create(actor=agent, email=eloise.emails[0], phone="0639980009")
    friend = create_person(
        actor=owner, name="Ana Roux", phones=["0639985555"], notes="Sent by Eloise KERVADEC"
    )
    match_or_create(actor=agent, name="Ana Roux", phone="0639985555", email="eloise.k@example.com")

    order = add_record(
        {"prénom": "Éloïse", "nom": "Kervadec", "tel": 639981234, "amount": 40, "who": "Mme Tanguy"},
        person=eloise,
        key="eloise.k@example.com",
        note="Order of Éloïse Kervadec",
    )
    update_record(actor=agent, id=order.id, base_version=1, data={"calls": [{"to": "+33 (0)6 39 98 00 09"}]})
    loose = add_record({"guests": {"Kervadec, Éloïse": 2}}, key="eloise-kervadec-2027")
    gone = add_record({"first": "Eloise", "last": "TANGUY"})
    delete_record(actor=owner, id=gone.id, base_version=1, note="Éloïse Tanguy cancelled")
    task = api.ok("create_task", department="sales", title="Call Éloïse Tanguy", details="On 06.39.98.12.34")
    api.ok("claim_task", id=task["id"])
    api.ok("release_task", id=task["id"], note="Eloise Tanguy was out")
    api.ok("write", path="notes.md", body="Hello", base_version=0, note="Asked by Éloïse Kervadec")
    api.ok("deploy_site", site="shop", files={"index.html": "Hi"}, base_version=0, note="For Eloise Tanguy")
    body = "Thank Éloïse Kervadec."
    api.ok("propose", kind="file_change", path="rules/x.md", body=body, base_version=0, note=body)
    card = {"path": "customers/eloise-kervadec.md", "base_version": 0, "note": "A card"}
    api.refused("contact_found", "write", body="Call her on 06 12 45 78 90.", **card)
    proposal = api.ok("propose", kind="file_change", body="Likes tea.", **card)
    add_record({"amount": 5, "status": "Owed by Éloïse Kervadec", "currency": "Kervadec Éloïse"})
    owner_client.get(reverse("admin:index"))

    erase(owner, eloise)

    assert [(table, found[0]) for table, dump in every_table() if (found := re.search(TRACES, dump))] == []
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert not any(
            b"kervadec" in f.read_bytes().lower() for f in database.parent.glob(f"{database.name}*")
        )
    assert list(Person.objects.all()) == [friend]
    assert "customers/[erased].md" in owner_client.get(proposal["url"]).text
    with pytest.raises(Refusal):
        approve(actor=owner, id=proposal["id"])
    assert search_people("ana").get().notes == "Sent by [erased]"
    assert (data_of(order)["amount"], order.person, order.written_by) == (40, None, "agents")
    assert (data_of(gift), gift.person) == ({"for": "[erased]"}, None)
    assert (data_of(loose), loose.version) == ({"guests": {"[erased]": 2}}, 2)
    assert Task.objects.get().title == "Call [erased]"
    assert [event.action for event in Event.objects.filter(key=str(eloise.id))] == ["erased"]


@pytest.mark.parametrize(
    "text",
    [
        "Marie-Éloïse Kervadec",
        "Éloïse Kervadec-Roux",
        "Héloïse Kervadec and Éloïse Kervadecs",
        "Yann Kervadec",
        "Anne Éloïse Kervadec",
        "jo.eloise.k@example.com or eloise.k@example.com.au",
        "eloise.kervadec@other.example",
        "Invoice 1063998123456",
    ],
)
def test_what_only_looks_like_the_person_stays(owner, eloise, text):
    create_person(actor=owner, name="Anne Éloïse Kervadec", emails=["eloise.kervadec@other.example"])
    assert Traces(eloise).certain.text(text) == text


def test_the_text_round_a_trace_is_kept_to_the_letter(eloise):
    text = "Sœur ﬁdèle d’E\u0301loi\u0308se KERVADEC (0033 6 39 98 12 34), <ELOISE.K@example.com>."
    assert Traces(eloise).certain.text(text) == "Sœur ﬁdèle d’[erased] ([erased]), <[erased]>."


def test_a_namesake_and_a_shared_phone_are_erased_from_their_own_records_only(owner, add_record, eloise):
    namesake = create_person(actor=owner, name="Éloïse Kervadec", emails=["other@example.org"])
    husband = create_person(actor=owner, name="Yann Kervadec", phones=eloise.phones)
    data = {"name": "Éloïse Kervadec", "phone": "0639981234"}
    hers, his, unsure, ticked = (add_record(data, person=p) for p in (eloise, husband, None, None))

    erase(owner, eloise, also=[f"record:{ticked.id}"])

    assert data_of(hers) == data_of(ticked) == {"name": "[erased]", "phone": "[erased]"}
    assert data_of(his) == data_of(unsure) == data
    assert [(p.name, p.phones, p.version) for p in search_people()] == [
        (namesake.name, [], 1),
        (husband.name, husband.phones, 1),
    ]


def test_a_name_of_one_word_is_not_taken_for_the_word(owner, add_record):
    rose = create_person(actor=owner, name="Rose")
    hers, other = add_record({"note": "For Rose"}, person=rose), add_record({"colour": "rose"})
    erase(owner, rose)
    assert (data_of(hers), data_of(other)) == ({"note": "For [erased]"}, {"colour": "rose"})


def test_two_keys_that_differ_only_by_the_person_stay_distinct(owner, api, add_record, eloise):
    add_record({"n": 1}, key="eloise.k@example.com")
    add_record({"n": 2}, key="0639981234")
    assert api.ok("find_records", module="orders", search="eloise")["total"] == 1
    erase(owner, eloise)
    assert len({record["key"] for record in api.ok("find_records", module="orders")["records"]}) == 2
    assert api.ok("find_records", module="orders", search="eloise")["total"] == 0


def test_the_preview_shows_what_goes_what_is_unsure_and_what_is_left(owner_client, api, add_record, eloise):
    add_record({"note": "Gift from Eloise Kervadec"})
    api.ok("create_task", department="sales", title="Ring Mme Kervadec")
    api.ok("write", path="thanks.md", body="Thanks to Éloïse Kervadec", base_version=0, note="Thanks")
    url = reverse("admin:erase_person", args=[eloise.id])
    page = owner_client.get(url)
    assert [place.certain for place in page.context["certain"]] == ["Gift from Eloise Kervadec"]
    [unsure] = page.context["doubtful"]
    assert unsure.title in page.text
    assert "thanks.md" in page.text
    assert "Earlier backups" in page.text

    owner_client.post(url, {"base_version": 1})
    assert Person.objects.exists()
    done = owner_client.post(url, {"base_version": 1, "understood": "on", "also": unsure.id}, follow=True)
    assert "thanks.md" in done.text
    assert (Person.objects.exists(), Task.objects.get().title) == (False, "Ring [erased]")


def test_an_erasure_needs_the_owner_and_the_version_previewed(owner, staff, eloise):
    with pytest.raises(Refusal, match="Only the owner"):
        erase_person(actor=staff, id=eloise.id, base_version=1)
    with pytest.raises(Refusal, match="in the meantime"):
        erase_person(actor=owner, id=eloise.id, base_version=2)


def test_a_proposal_keeps_the_path_of_a_file_that_exists(owner, api, eloise):
    path = "customers/eloise-kervadec.md"
    api.ok("write", path=path, body="Likes tea.", base_version=0, note="A card")
    proposal = api.ok("propose", kind="file_change", path=path, delete=True, base_version=1, note="She asked")
    erase(owner, eloise)
    approve(actor=owner, id=proposal["id"])
    api.refused("not_found", "read", path=path)


def test_what_others_write_meanwhile_is_erased_too(owner, add_record, eloise):
    attempt = Attempt(owner, Traces(eloise), also=(), fields=(), notes=Notes(), job=None)
    attempt.rewrite_mentions()
    named, linked = add_record({"for": "eloise.k@example.com"}), add_record({"n": 1}, person=eloise)
    assert attempt.finish()
    assert (data_of(named), data_of(linked), linked.person) == ({"for": "[erased]"}, {"n": 1}, None)


def test_an_erasure_starts_again_if_the_person_changes_meanwhile(owner, agent, eloise):
    attempt = Attempt(owner, Traces(eloise), also=(), fields=(), notes=Notes(), job=None)
    attempt.rewrite_mentions()
    update_person(actor=agent, id=eloise.id, base_version=1, name="Éloïse Tanguy")
    assert not attempt.finish()
    assert Person.objects.exists()


def test_chosen_fields_go_from_their_records_with_history_notes_and_keys(
    owner_client, agent, add_record, eloise
):
    data = {"address": "4 rue des Ajoncs", "born": "1984-02-29", "amount": 40}
    hers = add_record(data, person=eloise, key="1984-02-29", note="Lives at 4 Rue des Ajoncs")
    update_record(actor=agent, id=hers.id, base_version=1, data={"address": "9 quai Bleu", "born": None})
    by_mistake = add_record({"address": "2 place Verte"}, person=eloise)
    update_record(actor=agent, id=by_mistake.id, base_version=1, person="")
    url = reverse("admin:erase_person", args=[eloise.id])

    linked, once_linked = owner_client.get(url).context["groups"]
    assert (linked.count, once_linked.is_linked) == (1, False)
    fields = [value for value, label, _examples in linked.choices if label in ("Address", "Born")]
    owner_client.post(url, {"base_version": 1, "understood": "on", "fields": fields})

    assert not re.search("ajoncs|quai bleu|1984-02-29", stored_text().lower())
    assert data_of(hers) == {"address": "[erased]", "amount": 40}
    assert data_of(by_mistake) == {"address": "2 place Verte"}


def test_a_ticked_file_loses_the_person_and_what_is_left_is_listed(owner, api, eloise):
    def write(path, body):
        api.ok("write", path=path, body=body, base_version=0, note="A note")

    for path in ("ticked.md", "unticked.md"):
        write(path, "Thanks to Éloïse Kervadec.")
    write("eloise-kervadec.md", "Likes tea.")
    write("old/eloise-kervadec.md", "Likes jam.")
    api.ok("move_file", path="old/eloise-kervadec.md", to="jam.md", base_version=1, note="Tidy")

    erasure = erase(owner, eloise, also=["file:ticked.md", "file:old/eloise-kervadec.md"])

    assert api.ok("read", path="ticked.md", version=1)["body"] == "Thanks to [erased]."
    assert {mention.key for mention in erasure.left} == {"unticked.md", "eloise-kervadec.md"}
    assert "old/eloise" not in stored_text()


def test_a_pending_upload_goes(owner, eloise):
    upload = keep_upload(actor=owner, file=SimpleUploadedFile("people.xlsx", b"zipped, so unreadable"))
    erase(owner, eloise)
    with pytest.raises(Refusal, match="no longer here"):
        get_upload(actor=owner, id=upload)


def test_a_tasks_thread_loses_them_and_their_question_can_still_be_answered(owner, api, eloise):
    task = api.ok("create_task", department="sales", title="Call back")["id"]
    api.ok("note_task", id=task, note="Éloïse Kervadec is on 06 39 98 12 34")
    api.ok(
        "ask_owner", task=task, question="Refund eloise.k@example.com?", choices=["Refund Éloïse Kervadec"]
    )

    assert erase(owner, eloise).left == []
    assert [table for table, text in every_table() if re.search(TRACES, text)] == []
    answer_question(actor=owner, id=task, answer="Yes")
    notes = [note["text"] for note in api.ok("claim_task", id=task)["notes"]]
    assert notes == ["[erased] is on [erased]", "Refund [erased]?", "Yes"]
