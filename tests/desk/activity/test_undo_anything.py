"""An agent does anything at random. Undoing it all gives what there was, and that can be taken back."""

from collections import Counter

from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from approvals.deciding import review_of, waiting
from dossier.models import Site
from dossier.reading import find_file, live_files
from office.models import Department, Task
from office.task_threads import thread_of
from people.models import Handle, Person
from people.services import create_person
from records.models import Module, Record
from records.services import create_record
from tests.desk.activity.undoing import take_back, undo_all

one_of = st.sampled_from
PATHS = one_of(
    ["a.md", "b.md", "departments/sales/page.md", "departments/events/page.md", "departments/events/a.md"]
)
TEXTS = one_of(["# One\n\nFirst\n", "# Two\n\nFirst\n", "Third\n"])
DEPARTMENTS = one_of(["sales", "events"])
MODULES = one_of(["stock", "bookings", "venues"])
DATA = st.dictionaries(one_of("abc"), one_of([1, True, "x", None, [2], {"d": 3}]), min_size=1)
EMAILS = st.lists(one_of(["ana@example.org", "leo@example.org", "zoe@example.org"]), max_size=2)
PICKS = st.integers(0, 11)


def everything():
    """All that anyone can see, but for versions and times."""
    records = Record.objects.filter(deleted=False).order_by("serial")
    people = Person.objects.filter(deleted=False).order_by("id")
    return {
        "files": list(live_files().order_by("key").values_list("path", "body")),
        "departments": list(Department.objects.values_list("id", "name")),
        "modules": list(Module.objects.values("name", "label", "department", "protected", "shape", "count")),
        "records": repr(list(records.values_list("id", "module", "key", "data", "person"))),
        "people": list(people.values_list("id", "name", "emails", "phones", "organisation", "tags", "notes")),
        "handles": set(Handle.objects.values_list("person", "kind", "value")),
        "tasks": [
            (task.id, task.due, bool(task.done_at), bool(task.waiting_since), thread_of(task))
            for task in Task.objects.order_by("id")
        ],
        "proposals": [(proposal.id, review_of(proposal).can_approve) for proposal in waiting()],
    }


def pick(rows, number):
    rows = list(rows)
    return rows[number % len(rows)] if rows else None


def version_of(path):
    return file.version if (file := find_file(path)) else 0


class Work(RuleBasedStateMachine):
    def __init__(self, api, owner, accepted):
        super().__init__()
        self.api, self.owner, self.accepted = api, owner, accepted
        self.savepoint = transaction.savepoint()
        self.before, self.since = everything(), timezone.now()

    def teardown(self):
        try:
            after = everything()
            outcome = undo_all(self.owner, self.api.agent, self.since)
            assert (everything(), outcome.left) == (self.before, [])
            assert not Task.objects.filter(held_by__isnull=False).exists()
            assert (take_back(self.owner, outcome).left, everything()) == ([], after)
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def call(self, operation, /, **arguments):
        """A refusal is one more thing that an agent may bring about."""
        status, _answer = self.api.call(operation, **arguments)
        self.accepted[operation] += status < 300

    def change_file(self, operation, path, /, **arguments):
        self.call(operation, path=path, base_version=version_of(path), note="Why not", **arguments)

    @rule(path=PATHS, body=TEXTS)
    def write(self, path, body):
        self.change_file("write", path, body=body)

    @rule(path=PATHS)
    def edit(self, path):
        self.change_file("edit", path, edits=[{"old": "First", "new": "Second"}])

    @rule(path=PATHS, to=PATHS)
    def move_file(self, path, to):
        self.change_file("move_file", path, to=to)

    @rule(path=PATHS)
    def delete_file(self, path):
        self.change_file("delete_file", path)

    @rule(site=one_of(["shop", "blog"]), page=one_of(["index.html", "menu.html"]), text=TEXTS)
    def deploy_site(self, site, page, text):
        base = Site.objects.filter(name=site).values_list("version", flat=True).first() or 0
        self.call("deploy_site", site=site, files={page: f"<p>{text}</p>"}, base_version=base, note="Why not")

    @rule(body=TEXTS, page=one_of(["index.html", "menu.html"]))
    def propose_a_draft(self, body, page):
        base = Site.objects.get(name="shop").version
        files = {page: f"<p>{body}</p>"}
        draft = self.api.ok(
            "deploy_site", site="shop", files=files, base_version=base, note="Try", draft=True
        )
        changes = [{"path": "rules/c.md", "base_version": 0, "body": body}, {"draft": draft["draft"]}]
        self.call("propose", kind="change_set", changes=changes, note="Together")

    @rule(body=TEXTS, replaces=st.booleans())
    def propose(self, body, replaces):
        replaced = {"replaces": str(other.id)} if replaces and (other := waiting().first()) else {}
        self.change_file("propose", "rules/a.md", kind="file_change", body=body, **replaced)

    @rule(number=PICKS)
    def withdraw_proposal(self, number):
        if proposal := pick(waiting(), number):
            self.call("withdraw_proposal", id=str(proposal.id))

    @rule(module=MODULES, department=DEPARTMENTS, data=DATA, key=one_of(["", "A"]), number=PICKS)
    def create_record(self, module, department, data, key, number):
        person = str(pick(Person.objects.order_by("id"), number).id)
        self.call("create_record", module=module, department=department, data=data, key=key, person=person)

    @rule(number=PICKS, data=DATA, replace=st.booleans(), link=st.none() | PICKS)
    def update_record(self, number, data, replace, link):
        record = pick(Record.objects.order_by("serial"), number)
        person = "" if link is None else str(pick(Person.objects.order_by("id"), link).id)
        about = {"id": str(record.id), "base_version": record.version}
        self.call("update_record", **about, data=data, replace=replace, person=person)

    @rule(number=PICKS, data=DATA, emails=EMAILS)
    def save_records(self, number, data, emails):
        record = pick(Record.objects.order_by("serial"), number)
        changed = {"id": str(record.id), "base_version": record.version, "data": data}
        added = [{"data": data, "person": {"name": "Zoé", "email": email}} for email in emails]
        self.call("save_records", module=record.module.name, rows=[changed, *added])

    @rule(number=PICKS)
    def delete_record(self, number):
        record = pick(Record.objects.order_by("serial"), number)
        if task := Task.objects.filter(department=record.module.department, done_at=None).first():
            self.call("claim_task", id=str(task.id))
        self.call("delete_record", id=str(record.id), base_version=record.version)

    @rule(module=MODULES, label=one_of(["Stock", "Other"]), amount=one_of(["a", "b", None]))
    def describe_module(self, module, label, amount):
        self.call("describe_module", module=module, label=label, shape={"amount": amount})

    @rule(name=one_of(["Ana", "Léo", "Zoé"]), emails=EMAILS, number=st.none() | PICKS)
    def save_person(self, name, emails, number):
        person = None if number is None else pick(Person.objects.order_by("id"), number)
        about = {"id": str(person.id), "base_version": person.version, "replace": True} if person else {}
        self.call("save_person", name=name, emails=emails, **about)

    @rule(department=DEPARTMENTS, repeat=one_of([None, "month"]))
    def create_task(self, department, repeat):
        self.call("create_task", department=department, title="Tidy", repeat=repeat)

    @rule(number=PICKS)
    def note_task(self, number):
        self.call("note_task", id=str(pick(Task.objects.order_by("id"), number).id), note="Half done")

    @rule(number=st.none() | PICKS, choices=one_of([[], ["Yes", "No"]]))
    def ask_owner(self, number, choices):
        task = "" if number is None else str(pick(Task.objects.order_by("id"), number).id)
        self.call("ask_owner", question="May I?", task=task, choices=choices)

    @rule(number=PICKS, done=st.none() | st.booleans())
    def work_on_a_task(self, number, done):
        id = str(pick(Task.objects.order_by("id"), number).id)
        self.call("claim_task", id=id)
        if done is not None:
            self.call("release_task", id=id, done=done, note="So far")


def test_whatever_an_agent_did_is_undone_and_can_be_brought_back(api, owner, write):
    write(owner, "a.md", "# Notes\n\nFirst\n")
    ana = create_person(actor=owner, name="Ana", emails=["ana@example.org"])
    create_person(actor=owner, name="Léo", emails=["leo@example.org"])
    create_record(actor=owner, module="bookings", department="sales", data={"a": 1, "b": 2}, person=ana.id)
    api.ok("create_record", module="stock", department="sales", key="A", data={"a": 5})
    api.ok("create_task", department="sales", title="Count", repeat="week")
    api.ok("deploy_site", site="shop", files={"index.html": "<p>Shop</p>"}, base_version=0, note="Start")
    api.ok("propose", kind="file_change", path="rules/b.md", body="Rule", base_version=0, note="Start")

    accepted = Counter()
    run_state_machine_as_test(
        lambda: Work(api, owner, accepted), settings=settings(max_examples=15, stateful_step_count=30)
    )
    assert all(accepted.values()), accepted
