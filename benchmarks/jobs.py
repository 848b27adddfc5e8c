"""An invented yoga studio's month over MCP, counted in calls and in the characters that a model handles."""

import json
from argparse import Namespace
from collections import Counter, defaultdict
from datetime import date, timedelta
from random import Random
from typing import Any

from benchmarks import servers
from benchmarks.measuring import Target, print_table
from office.text import fold
from tests.support.api import Calls

MEMBERS = 120
BOOKINGS = 900
PAYMENTS = 150
SETTLED = 87
STILL_UNPAID = 23
TODAY = date(2027, 3, 31)
_FIRST_NAMES = [
    "Léa",
    "Noé",
    "Inès",
    "Malo",
    "Zoé",
    "Hugo",
    "Maëlle",
    "Sacha",
    "Jade",
    "Élie",
    "Nina",
    "Rémi",
]
_LAST_NAMES = [
    "Varenne",
    "Brumel",
    "Castan",
    "Dorval",
    "Estève",
    "Ferrol",
    "Guilhem",
    "Hamon",
    "Isnard",
    "Joubin",
]


def member(number: int) -> dict[str, str]:
    first, last = _FIRST_NAMES[number % len(_FIRST_NAMES)], _LAST_NAMES[number // len(_FIRST_NAMES)]
    return {"name": f"{first} {last}", "email": fold(f"{first}.{last}@example.com")}


def bookings(count: int) -> list[dict]:
    """Half a year's, from the latest, which are unpaid. Every fifth member has stopped coming."""
    chance, rows = Random(0), []
    for n in range(count):
        day = TODAY - timedelta(days=n * 180 // count)
        regulars = [number for number in range(MEMBERS) if number % 5 or (TODAY - day).days > 100]
        status = "unpaid" if n < SETTLED + STILL_UNPAID else "paid"
        data = {"class": chance.choice(["Hatha", "Yin"]), "date": str(day), "amount": 18.5, "status": status}
        rows.append({"key": f"B{n}", "person": member(chance.choice(regulars)), "data": data})
    return rows


class Job:
    """Counts each call's arguments and the text of its answer."""

    def __init__(self, agent: servers.Classeur, colleague: Calls) -> None:
        self.client = agent.client
        # Another agent, whose calls set the scene and are not counted.
        self.colleague = colleague
        self.calls = self.characters = 0

    async def call(self, tool: str, **arguments: Any) -> Any:
        result = await self.client.call_tool(tool, arguments)
        text = result.content[0].text
        _check(not result.is_error, text)
        self.calls += 1
        self.characters += len(json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))) + len(text)
        return result.structured_content


async def record_payments(job: Job) -> None:
    rows = []
    for n, booking in enumerate(bookings(BOOKINGS)[:PAYMENTS]):
        data = {"amount": 18.5, "date": str(TODAY), "status": "paid"}
        data |= {"booking": booking["key"]} if n < SETTLED else {"label": "Shop"}
        rows.append({"key": f"P{n}", "person": booking["person"]["email"], "data": data})
    saved = await job.call("save_records", module="payments", department="finance", rows=rows)
    _check(saved["created"] == PAYMENTS, saved)
    sql = """SELECT b._id, b._version FROM bookings b JOIN payments p ON p.booking = b._key
             WHERE b._status = 'unpaid' AND p._counts"""
    found = await job.call("query", sql=sql)
    rows = [{"id": id, "base_version": version, "data": {"status": "paid"}} for id, version in found["rows"]]
    saved = await job.call("save_records", module="bookings", rows=rows)
    _check(saved["updated"] == SETTLED, saved)


async def find_who_is_late(job: Job) -> None:
    owed, last = Counter(), defaultdict(str)
    for n, booking in enumerate(bookings(BOOKINGS)):
        name, data = booking["person"]["name"], booking["data"]
        last[name] = max(last[name], data["date"])
        if n >= SETTLED and data["status"] == "unpaid":
            owed[name] += data["amount"]
    of_members = "FROM bookings JOIN _people p ON p.id = _person"
    sql = f"SELECT p.name, sum(_amount) {of_members} WHERE _status = 'unpaid' GROUP BY p.id"
    found = await job.call("query", sql=sql)
    _check(dict(found["rows"]) == owed, found)
    sql = f"SELECT p.name, max(_date) AS last {of_members} GROUP BY p.id HAVING last < '2027-01-01'"
    found = await job.call("query", sql=sql)
    _check(
        found["rows"] and dict(found["rows"]) == {n: d for n, d in last.items() if d < "2027-01-01"}, found
    )


async def take_a_task_over(job: Job) -> None:
    caution = "The 6 pm class was refunded in cash: do not refund it again."
    task = job.colleague.ok("create_task", department="finance", title="Refund the cancelled classes")
    job.colleague.ok("claim_task", id=task["id"])
    job.colleague.ok("release_task", id=task["id"], note=caution)
    task = await job.call("claim_task", id=task["id"])
    _check([note["text"] for note in task["notes"]] == [caution], task)


async def ask_the_owner(job: Job) -> None:
    question = {"question": "May I remind those who haven't paid?", "choices": ["Yes", "Next week"]}
    task = await job.call("ask_owner", department="finance", **question)
    _check(task["status"] == "waiting", task)


async def plan_a_weekly_report(job: Job) -> None:
    task = await job.call("create_task", department="finance", title="Report the takings", repeat="week")
    job.colleague.ok("claim_task", id=task["id"])
    job.colleague.ok("release_task", id=task["id"], done=True)
    following = [each for each in job.colleague.ok("list_tasks")["tasks"] if each["title"] == task["title"]]
    _check(any(each["id"] != task["id"] for each in following), following)


# Each job, with the most calls and characters that it may take.
JOBS = {
    f"record {PAYMENTS} payments; mark {SETTLED} bookings paid": (record_payments, 3, 45_000),
    "who hasn't paid; who hasn't come for three months": (find_who_is_late, 2, 3000),
    "take a task over, with the warning left on it": (take_a_task_over, 1, None),
    "ask the owner": (ask_the_owner, 1, None),
    "plan a weekly report": (plan_a_weekly_report, 1, None),
}


async def of_a_month(filled: list[servers.Filled], options: Namespace) -> list[Target]:
    [(installation, token)] = filled
    colleague = installation.run("add_agent", "Colleague").stdout.split()[-1]
    server = installation.serve()
    lines, targets = [], []
    async with servers.classeur(server.url, token, options.mode) as agent:
        for name, (do, calls, characters) in JOBS.items():
            await do(job := Job(agent, server.api(colleague)))
            lines.append([name, job.calls, f"{job.characters:,}"])
            targets.append(Target(name, job.calls, calls, " calls"))
            if characters:
                targets.append(Target(name, job.characters, characters, " characters"))
    print_table("Arguments and answers together.", ["Job", "Calls", "Characters"], lines)
    return targets


def _check(is_right: object, answer: object) -> None:
    if not is_right:
        raise SystemExit(f"Wrong answer: {str(answer)[:600]}")
