import pytest
from django.db import connection, transaction

from approvals.change_sets import propose_change_set
from approvals.deciding import approve
from dossier import storage
from office import transactions
from office.guard import scan
from office.rehearsal import rehearsed, rehearsing
from office.screening import findings_in, screen


def test_a_call_is_made_once_in_a_rehearsal_and_forgotten_after_it():
    calls = []
    with rehearsing():
        for text in "aab":
            rehearsed(calls.append, text)
    rehearsed(calls.append, "a")
    assert calls == ["a", "b", "a"]


@pytest.mark.django_db(transaction=True)
def test_a_yes_reads_its_texts_before_it_takes_the_turn(owner, agent, monkeypatch):
    changes = [{"path": f"notes/{name}.md", "base_version": 0, "body": f"Herons {name}"} for name in "ab"]
    proposal, _is_new = propose_change_set(actor=agent, changes=changes, note="Birds")
    in_turn, entry_for = [], storage.entry_for

    def watched_scan(text, policy):
        in_turn.extend([connection.in_atomic_block] * text.startswith("Herons"))
        return scan(text, policy)

    def watched_entry(path, body):
        in_turn.append(connection.in_atomic_block)
        return entry_for(path, body)

    monkeypatch.setattr(findings_in, "__defaults__", (watched_scan,))
    monkeypatch.setitem(screen.__kwdefaults__, "scanner", watched_scan)
    monkeypatch.setattr(storage, "entry_for", watched_entry)
    assert approve(actor=owner, id=proposal.id).status == "approved"
    assert in_turn == [False] * 4


@pytest.mark.django_db(transaction=True)
def test_what_waits_for_a_commit_runs_once_the_turn_is_free():
    held = []
    with transactions.writing():
        transaction.on_commit(lambda: held.append(transactions._turn.locked()))
    assert held == [False]
