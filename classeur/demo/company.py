"""Builds the invented company through the services that its owner, agents and visitors would use."""

from pathlib import Path
from string import Template
from typing import Any

import yaml

from approvals import deciding
from approvals.file_changes import propose_file_change
from approvals.record_deletions import propose_record_deletion
from classeur.demo.trade import PLACES, Trade
from classeur.setup.services import set_up_company
from dossier.checks import Change
from dossier.company_file import as_file_body
from dossier.reading import find_file
from dossier.services import apply_change
from dossier.sharing.services import set_shared
from dossier.sites.deploys import deploy_site
from dossier.sites.hosting import set_needs_approval
from office.accounts import create_account, set_password
from office.agents import create_agent, note_call
from office.company import company_locale, current_company
from office.models import Actor, Agent, User
from office.questions import ask_owner
from office.tasks import LONGEST_HOLD, claim_task, create_task, note_task, release_task
from office.transactions import writing
from records.modules import get_module
from records.shapes.services import describe_module
from sites.fields import Submission
from sites.services import open_form
from sites.submissions import submit

TEXTS = Path(__file__).with_name("texts")
OWNER_EMAIL = "demo@brumelle.example"
STAFF_EMAIL = "staff@brumelle.example"
SITE = "main"
SHARED_WITH_STAFF = ("rules/offers.md", "templates")

Script = dict[str, Any]


def build_demo(*, language: str, password: str) -> User:
    """In the current database, which must have no company yet. All or nothing. Gives the owner."""
    script = yaml.safe_load((TEXTS / f"{language}.yaml").read_text(encoding="utf-8"))
    with writing():
        user = set_up_company(
            **script["company"], language=language, owner_email=OWNER_EMAIL, password=password
        )
        owner = user.actor
        with company_locale(current_company()):
            _write_dossier(owner, script)
            assistant, bookkeeper = (_connect(owner, name) for name in script["agents"])
            trade = Trade(script, assistant=assistant, bookkeeper=bookkeeper)
            trade.record_months()
            _open_the_counter(owner, script, password)
            for path in SHARED_WITH_STAFF:
                set_shared(actor=owner, path=path, shared=True)
            _publish_site(owner, assistant, script, day=trade.in_days(9))
            for step in script["work"]:
                apply_change(actor=assistant, change=_change(step), note=step["note"])
            _hand_out_tasks(owner, assistant, script["tasks"])
            _propose_files(owner, assistant, script["proposals"])
            twin = trade.pay_twice()
            propose_record_deletion(
                actor=bookkeeper,
                records=[{"id": str(twin.id), "base_version": twin.version}],
                note=script["deletion"],
            )
    return user


def _change(step: Script) -> Change:
    file = find_file(step["path"])
    return Change(
        path=step["path"],
        body=step.get("body"),
        edits=step.get("edits"),
        base_version=file.version if file else 0,
    )


def _write_dossier(owner: Actor, script: Script) -> None:
    for path, body in {**script["files"], "brand.json": as_file_body(script["brand"])}.items():
        apply_change(actor=owner, change=_change({"path": path, "body": body}), note=script["files_note"])


def _connect(owner: Actor, name: str) -> Agent:
    agent, _token = create_agent(actor=owner, name=name)
    note_call(agent)
    return agent


def _open_the_counter(owner: Actor, script: Script, password: str) -> None:
    bookings = script["bookings"]
    capacity = {"per": ["label", "date"], "places": PLACES}
    describe_module(actor=owner, name=bookings["module"], shape={"capacity": capacity})
    user = create_account(
        actor=owner, email=STAFF_EMAIL, name=script["staff"], departments=[bookings["department"]]
    )
    set_password(user, password)
    user.save()


def _publish_site(owner: Actor, agent: Actor, script: Script, *, day: str) -> None:
    site, module = script["site"], get_module(script["bookings"]["module"]).name
    workshops = script["bookings"]["workshops"]
    page = Template((TEXTS / "site.html").read_text(encoding="utf-8")).substitute(
        site["words"],
        name=script["company"]["name"],
        tagline=script["brand"]["tagline"],
        action=f"/sites/{SITE}/forms/{module}",
        options="".join(f"<option>{each['label']}</option>" for each in workshops),
    )
    deploy_site(actor=agent, site=SITE, files={"index.html": page}, base_version=0, note=site["note"])
    set_needs_approval(actor=owner, site=SITE, needs_approval=False)
    form = open_form(actor=owner, site=SITE, module=module, notify=False)
    asked = {"label": workshops[0]["label"], "date": day}
    submit(form=form, sent=Submission(**site["visitor"], rest=asked))


def _hand_out_tasks(owner: Actor, agent: Actor, tasks: list[Script]) -> None:
    for each in tasks:
        task = create_task(
            actor=owner, department=each["department"], title=each["title"], repeat=each.get("repeat", "")
        )
        if "note" in each:
            note_task(actor=agent, id=task.id, note=each["note"])
        if "question" in each:
            ask_owner(actor=agent, task=task.id, question=each["question"], choices=each["choices"])
        if each.get("held") or each.get("done"):
            claim_task(actor=agent, id=task.id, seconds=LONGEST_HOLD)
        if each.get("done"):
            release_task(actor=agent, id=task.id, done=True, note=each["done"])


def _propose_files(owner: Actor, agent: Actor, proposals: list[Script]) -> None:
    for each in proposals:
        proposal, _new = propose_file_change(actor=agent, change=_change(each), note=each["note"])
        if "approved" in each:
            deciding.approve(actor=owner, id=proposal.pk, reply=each["approved"])
        elif "rejected" in each:
            deciding.reject(actor=owner, id=proposal.pk, reply=each["rejected"])
