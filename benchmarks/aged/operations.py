"""A call of every operation in the catalogue, with what its answer must hold."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from benchmarks.aged import company
from benchmarks.aged.samples import NOTE, Samples
from benchmarks.corpus import FILES_IN_A_FOLDER, IN_EVERY_FILE
from tests.support.api import Calls

SINCE = "`history`, since yesterday"


class Case(NamedTuple):
    operation: str
    arguments: dict[str, Any]
    is_right: Callable[[Any], Any]
    variant: str = ""

    @property
    def name(self) -> str:
        return f"`{self.operation}`{self.variant and ', '}{self.variant}"


def cases(samples: Samples, api: Calls, round: int) -> Iterator[Case]:
    """To be made in order, as they come. `api` is for what a case needs to know, and is not timed."""
    yield from _reads(samples)
    yield from _file_writes(samples, round)
    yield from _record_writes(api, round)
    yield from _tasks_and_proposals(api, round)


def _reads(samples: Samples) -> Iterator[Case]:
    person, record, long = str(samples.person), str(samples.record), company.LONG_FILE
    details, bookings = company.person(100), {"module": "bookings"}
    yield Case("briefing", {}, lambda answer: answer["files"])
    yield Case("read", {"path": NOTE.path}, lambda answer: answer["body"].startswith(NOTE.body()))
    yield Case(
        "read", {"list": NOTE.folder}, lambda answer: len(answer["files"]) == FILES_IN_A_FOLDER, "list"
    )
    yield Case("read", {"search": NOTE.subject}, lambda answer: NOTE.path in str(answer), "search")
    yield Case("read", {"search": IN_EVERY_FILE}, lambda answer: answer["results"], "a word of every file")
    old = company.long_file(7)[:1000]
    yield Case(
        "read", {"path": long, "version": 7}, lambda answer: answer["body"].startswith(old), "old version"
    )
    yield Case("history", {}, lambda answer: len(answer["events"]) == 50)
    yield Case("history", {"path": long}, lambda answer: len(answer["events"]) == 50, "long file")
    yield Case("history", {"record": record}, lambda answer: len(answer["events"]) == 2, "record")
    for variant, since, is_right in [
        ("since yesterday", f"{samples.last_day}T00:00:00Z", lambda answer: answer["events"]),
        ("since long ago", f"{samples.old_day}T00:00:00Z", lambda answer: answer["next_cursor"]),
        ("nothing new", "2999-01-01T00:00:00Z", lambda answer: not answer["events"]),
    ]:
        yield Case("history", {"since": since}, is_right, variant)
    yield Case("list_proposals", {}, lambda answer: answer["proposals"])
    yield Case("read_proposal", {"id": samples.proposal}, lambda answer: answer["status"] == "pending")
    yield Case("list_tasks", {}, lambda answer: answer["tasks"])
    yield Case("list_modules", {}, lambda answer: len(answer["modules"]) >= 2 + 2 * samples.scale)
    yield Case("read_record", {"id": record}, lambda answer: answer["version"] == 2)
    yield Case("find_records", bookings | {"where": {"status": "paid"}}, lambda answer: answer["total"])
    by_month = {"sum": "amount", "group_by": "date", "period": "month"}
    yield Case("summarize_records", bookings | by_month, lambda answer: answer["groups"])
    sql = "SELECT label, sum(amount) FROM bookings GROUP BY label"
    yield Case("query", {"sql": sql}, lambda answer: len(answer["rows"]) == len(company.CLASSES))
    yield Case("find_people", {}, lambda answer: answer["people"])
    for variant, asked in [
        ("by id", {"id": person}),
        ("by name", {"search": details["name"]}),
        ("by e-mail", {"search": details["emails"][0]}),
    ]:
        yield Case("find_people", asked, lambda answer: person in str(answer), variant)
    yield Case("find_people", {"tag": "customer"}, lambda answer: answer["people"], "by tag")


def _file_writes(samples: Samples, round: int) -> Iterator[Case]:
    path, moved = f"timed/{round}.md", f"timed/moved-{round}.md"

    def at(path: str, base: int, **more: Any) -> dict[str, Any]:
        return {"path": path, "base_version": base, "note": "Timed", **more}

    yield Case("write", at(path, 0, body=f"Draft.\n\n{NOTE.body(round)}"), _has_version(1))
    yield Case("edit", at(path, 1, edits=[{"old": "Draft.", "new": "Final."}]), _has_version(2))
    yield Case("move_file", at(path, 2, to=moved), lambda answer: answer["path"] == moved)
    yield Case("delete_file", at(moved, 1), lambda answer: answer["path"] == moved)
    base = samples.long_version + round
    longer = at(company.LONG_FILE, base, body=company.long_file(base + 1))
    yield Case("write", longer, _has_version(base + 1), "long file")
    base = company.DEPLOYS * samples.scale + round
    deploy = {"site": company.SITE, "files": {"index.html": f"<h1>{round}</h1>"}, "note": "Timed"}
    yield Case("deploy_site", deploy | {"base_version": base}, _has_version(base + 1))


def _record_writes(api: Calls, round: int) -> Iterator[Case]:
    email, key = f"timed{round}@example.com", f"timed-{round}"
    yield Case("save_person", {"name": f"Timed {round}", "emails": [email]}, _has_version(1))
    data = {"label": company.CLASSES[0], "date": f"{2100 + round}-01-05", "amount": 18.5, "status": "pending"}
    yield Case(
        "create_record", {"module": "bookings", "data": data, "key": key, "person": email}, _has_version(1)
    )
    [record] = api.ok("find_records", module="bookings", key=key)["records"]
    paid = {"id": record["id"], "base_version": 1, "data": {"status": "paid"}}
    yield Case("update_record", paid, _has_version(2))
    task = api.ok("create_task", department="operations", title="Tidy the orders")["id"]
    api.ok("claim_task", id=task)
    order = api.ok("create_record", module="orders-0", data=data)
    yield Case(
        "delete_record", {"id": order["id"], "base_version": 1}, lambda answer: order["id"] in str(answer)
    )
    api.ok("release_task", id=task, done=True)
    rows = [{"key": f"{key}-{n}", "person": company.person(n)["emails"][0], "data": data} for n in range(20)]
    yield Case("save_records", {"module": "payments", "rows": rows}, lambda answer: answer["created"] == 20)
    label = f"Payments {round}"
    yield Case(
        "describe_module", {"module": "payments", "label": label}, lambda answer: answer["label"] == label
    )


def _tasks_and_proposals(api: Calls, round: int) -> Iterator[Case]:
    new = {"department": "support", "title": f"Timed {round}"}
    yield Case("create_task", new, _has_status("open"))
    task = {"id": api.ok("create_task", **new)["id"]}
    yield Case("claim_task", task, _has_status("held"))
    yield Case("note_task", task | {"note": "Half way"}, lambda answer: "Half way" in str(answer))
    yield Case("release_task", task | {"done": True}, _has_status("done"))
    yield Case(
        "ask_owner", {"question": f"Is {round} right?", "department": "support"}, _has_status("waiting")
    )
    change = {"kind": "file_change", "path": f"rules/timed-{round}.md", "body": "A rule.", "base_version": 0}
    yield Case("propose", change | {"note": "Timed"}, _has_status("pending"))
    newest = api.ok("list_proposals", status="pending")["proposals"][0]
    yield Case("withdraw_proposal", {"id": newest["id"]}, _has_status("withdrawn"))


def _has_version(version: int) -> Callable[[Any], bool]:
    return lambda answer: answer["version"] == version


def _has_status(status: str) -> Callable[[Any], bool]:
    return lambda answer: answer["status"] == status
