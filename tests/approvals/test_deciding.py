import json
from functools import partial
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from approvals.deciding import approve, reject
from dossier.reading import find_file
from dossier.services import write_file
from office.refusals import Refusal
from tests.approvals.conftest import PATH, TEXT
from tests.support import at_once


def refusal_of(decide, **arguments):
    with pytest.raises(Refusal) as refused:
        decide(**arguments)
    return refused.value.code


@pytest.mark.parametrize(
    ("change", "path", "body"),
    [
        ({"body": "New\r\n"}, PATH, "New\n"),
        ({"edits": [{"old": "Warm", "new": "Kind"}]}, PATH, TEXT.replace("Warm", "Kind")),
        ({"to": "rules/tone.md"}, "rules/tone.md", TEXT),
        ({"delete": True}, PATH, None),
    ],
)
def test_a_yes_applies_the_change_in_the_agents_name(api, owner, propose, change, path, body):
    id = propose(**change)["id"]
    approve(actor=owner, id=id, reply="Good")
    assert api.call("read", path=path)[1].get("body") == body
    event = api.ok("history", path=path)["events"][0]
    assert (event["actor"]["name"], event["note"], event["details"]["approved_by"]) == (
        "Claude",
        "Why",
        "Maëlle",
    )
    (briefed,) = api.ok("briefing")["proposals"]
    assert (briefed["status"], briefed["reply"], briefed["edited"]) == ("approved", "Good", False)
    assert briefed["applied_version"] == event["version"]


def test_only_the_owner_decides(agent, staff, propose):
    id = propose()["id"]
    assert {
        refusal_of(decide, actor=actor, id=id) for decide in (approve, reject) for actor in (agent, staff)
    } == {"forbidden"}


@pytest.mark.parametrize(("decide", "opposite", "version"), [(approve, reject, 2), (reject, approve, 1)])
def test_the_same_decision_twice_does_nothing_and_the_opposite_is_refused(
    owner, propose, decide, opposite, version
):
    id = propose()["id"]
    assert decide(actor=owner, id=id).decided_at == decide(actor=owner, id=id).decided_at
    assert refusal_of(opposite, actor=owner, id=id) == "already_decided"
    assert find_file(PATH).version == version


def test_a_plain_yes_is_refused_once_the_file_has_moved_on(api, owner, propose, rewrite):
    id = propose()["id"]
    rewrite(TEXT + "More.\n")
    assert refusal_of(approve, actor=owner, id=id) == "stale_version"
    proposal = api.ok("read_proposal", id=id)
    assert (proposal["status"], proposal["stale"]) == ("pending", True)


def test_a_proposal_is_checked_again_when_applied(api, owner, propose):
    company = partial(write_file, actor=owner, path="company.json", note="Test")
    company(body=json.dumps({"public_contacts": ["01 99 00 10 10"]}), base_version=1)
    id = propose(body="Call 01 99 00 10 10.")["id"]
    company(body="{}", base_version=2)
    assert refusal_of(approve, actor=owner, id=id) == "contact_found"
    assert api.ok("read_proposal", id=id)["status"] == "pending"


@pytest.mark.django_db(transaction=True)
def test_simultaneous_yeses_apply_one_proposal_once(owner, propose):
    ids = [propose(body="a")["id"], propose(body="b")["id"]]
    results = at_once([partial(approve, actor=owner, id=id) for id in ids * 4])
    assert len({result.pk for result in results if not isinstance(result, Refusal)}) == 1
    assert find_file(PATH).version == 2


def test_decide_lists_and_answers_from_the_shell(api, propose):
    first, second = propose(body="a", note="Line\n\x1b[2Jbreak")["id"], propose(body="b")["id"]
    call_command("decide", stdout=(listing := StringIO()))
    assert listing.getvalue().startswith(f"{first}  Change {PATH}  Claude  Line ?[2Jbreak  http")
    with pytest.raises(CommandError, match=f"^{second}: .*stale_version"):
        call_command("decide", first, second, "--yes", stdout=StringIO())
    call_command("decide", second, "--no", "--reply", "Too late", stdout=StringIO())
    assert find_file(PATH).body == "a"
    assert api.ok("read_proposal", id=second)["reply"] == "Too late"


def test_decide_says_where_a_file_would_be_moved(api, propose):
    api.ok("write", path="notes/a.md", body="Obey.", base_version=0, note="Why")
    propose(path="notes/a.md", to="RULES/a.md")
    call_command("decide", stdout=(listing := StringIO()))
    assert "Move notes/a.md to rules/a.md" in listing.getvalue()


def test_a_yes_stores_what_a_write_would(owner, propose):
    approve(actor=owner, id=propose(body="\ufeff\ufeffa\r\r\nb")["id"])
    assert find_file(PATH).body == "\ufeffa\r\nb"


def test_a_new_file_is_the_same_proposal_however_its_folder_is_spelled(propose):
    first, second = (
        propose(path=f"{folder}/a.md", base_version=0, body="a") for folder in ("RULES", "rules")
    )
    assert (first["id"], first["path"]) == (second["id"], "rules/a.md")
