"""An agent's day through the REST API, with nothing but Python's own library.

    classeur add_agent Example
    CLASSEUR_TOKEN=<its token> python examples/a_days_work.py

It leaves a task, a file, a proposal and payments behind, so try it on a trial installation.
"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

API = os.environ.get("CLASSEUR_URL", "http://127.0.0.1:8000").rstrip("/") + "/api/v1"
TOKEN = os.environ.get("CLASSEUR_TOKEN") or sys.exit("Set CLASSEUR_TOKEN to an agent's token.")
JOURNAL = "departments/finance/journal.md"
RULES = "rules/house-rules.md"


class Refused(Exception):
    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


def call(method: str, route: str, **arguments: Any) -> Any:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    if method == "GET":
        request = Request(f"{API}{route}?{urlencode(arguments)}", headers=headers)
    else:
        request = Request(API + route, json.dumps(arguments).encode(), headers, method=method)
    try:
        with urlopen(request) as response:
            return json.load(response)
    except HTTPError as error:
        raise Refused(json.load(error)["error"]) from None


def read(path: str) -> tuple[str, int]:
    """A file's whole text and its version, which is 0 where there is no file."""
    try:
        page = call("GET", "/files", path=path)
    except Refused as refusal:
        if refusal.code != "not_found":
            raise
        return "", 0
    text = page["body"]
    while page["next_offset"]:
        page = call("GET", "/files", path=path, version=page["version"], offset=page["next_offset"])
        text += page["body"]
    return text, page["version"]


def add_line(path: str, line: str, as_read: tuple[str, int]) -> None:
    text, version = as_read
    change = {"path": path, "body": f"{text}- {line}\n", "base_version": version, "note": line}
    try:
        print(f"Wrote version {call('PUT', '/files', **change)['version']} of {path}")
    except Refused as refusal:
        if refusal.code == "stale_version":
            print("The file changed meanwhile: reading it again")
            add_line(path, line, read(path))
        elif refusal.code == "approval_required":
            print("Waiting for the owner:", call("POST", "/proposals", kind="file_change", **change)["url"])
        else:
            raise


def work() -> None:
    briefing = call("GET", "/briefing", department="finance")
    print("Briefed with", ", ".join(file["path"] for file in briefing["files"]))
    # The company's own day, which may not be this machine's.
    today = briefing["today"]

    task = call("POST", "/tasks", department="finance", title="Record today's payments")
    call("POST", f"/tasks/{task['id']}/claim")

    # The second line starts from a version that the first has made stale, as a colleague's write would.
    journal = read(JOURNAL)
    add_line(JOURNAL, f"{today}: checked the bank account", journal)
    add_line(JOURNAL, f"{today}: one invoice was paid", journal)

    # An essential file: the write is refused, and becomes a proposal.
    add_line(RULES, "Record each payment on the day that it arrives", read(RULES))

    # With the invoices' numbers as keys, running this again records no payment twice.
    rows = [
        {"key": f"EXAMPLE-{today}-{number}", "data": {"amount": amount, "date": today, "status": "paid"}}
        for number, amount in enumerate([120.5, 45.1, 80.2], start=1)
    ]
    saved = call("POST", "/records/batch", module="payments", department="finance", rows=rows)
    for refused in saved["refused"]:
        print(f"Row {refused['row']} was refused: {refused['error']['message']}")

    sql = f"SELECT sum(_amount), _currency FROM payments WHERE _counts AND _date = '{today}' GROUP BY 2"
    for amount, currency in call("GET", "/query", sql=sql)["rows"]:
        print(f"Received today: {amount} {currency}")

    call("POST", f"/tasks/{task['id']}/release", done=True, note="Payments recorded")
    print("Done")


if __name__ == "__main__":
    try:
        work()
    except (Refused, URLError) as error:
        sys.exit(str(error))
