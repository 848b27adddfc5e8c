"""Lives an invented company's five years, day by day up to yesterday, under a clock of its own."""

from datetime import UTC, datetime, time, timedelta
from functools import cache
from random import Random
from unittest.mock import patch
from uuid import UUID

from django.utils import timezone

from approvals import deciding
from approvals.file_changes import propose_file_change
from benchmarks.aged import bulk
from benchmarks.corpus import FILES_IN_A_FOLDER, WORDS, Note
from desk.dashboard.storing import refresh_figures
from dossier.checks import Change
from dossier.models import File
from dossier.services import apply_change, write_file
from dossier.sharing.services import set_shared
from dossier.sites.deploys import deploy_site
from dossier.sites.hosting import set_needs_approval
from office.accounts import create_account
from office.activity import log_event
from office.actors import shell_owner
from office.agents import create_agent
from office.models import Actor, Agent, Event
from office.questions import answer_question, ask_owner
from office.tasks import claim_task, create_task, note_task, release_task
from office.transactions import writing
from records.archives import archive_records
from records.fields import refresh_fields
from records.modules import module_to_write
from records.shapes.services import describe_module
from sites.fields import Submission
from sites.services import open_form
from sites.submissions import submit

DAYS = 5 * 365
# At scale 1. With the changes to records, they make about 30,000 events.
FILES, PEOPLE, RECORDS, LONG_FILE_VERSIONS, TASKS, PROPOSALS, DEPLOYS = 2000, 10_000, 15_000, 200, 100, 50, 10
LONG_FILE = "notes/journal.md"
LONG_FILE_SIZE = 195_000
SITE = "main"
DEPARTMENTS = ["sales", "finance", "support", "marketing", "operations"]
CLASSES = ["Hatha", "Yin", "Vinyasa", "Pilates"]
ARCHIVED_FROM = 4000
_NAMES = [word.capitalize() for word in WORDS[300:]]


def person(number: int) -> dict:
    """One in a hundred has a namesake."""
    named = number - 1 if number % 100 == 1 else number
    first, last = _NAMES[named % 701], _NAMES[701 + named % 9973]
    return {
        "name": f"{first} {last}",
        "emails": [f"customer{number}@example.com"],
        # From the range that France keeps for fiction.
        "phones": [f"+3363998{number // 10:04}"] if number % 10 == 0 else [],
        "organisation": _NAMES[number % 211] if number % 4 == 0 else "",
        "tags": [["customer", "newsletter", "customer", "supplier", "lead"][number % 5]],
    }


def long_file(version: int) -> str:
    """A journal, which gains a line at its top with each version and loses its last."""
    text = "# Journal\n\n" + "".join(map(_journal_line, range(version, version - 2200, -1)))
    return text.encode()[:LONG_FILE_SIZE].decode(errors="ignore").rpartition("\n")[0] + "\n"


@cache
def _journal_line(number: int) -> str:
    return f"- {' '.join(Random(number).choices(WORDS[:3000], k=12)).capitalize()}.\n"


class _Clock(datetime):
    """Stands in for `datetime` in `django.utils.timezone`. Each look at it takes a second."""

    moment: datetime

    @classmethod
    def now(cls, tz=None):
        cls.moment += timedelta(seconds=1)
        return cls.moment


def fill(scale: int) -> None:
    """On an installation that has just been set up."""
    first_day = datetime.combine(timezone.localdate() - timedelta(days=DAYS), time(7), UTC)
    _Clock.moment = founded = first_day - timedelta(hours=1)
    Event.objects.update(at=founded)
    File.objects.update(updated_at=founded)
    File.history.update(updated_at=founded, history_date=founded)
    with patch.object(timezone, "datetime", _Clock):
        life = _Life(scale)
        for start in range(0, DAYS, 73):
            with writing():
                for day in range(start, start + 73):
                    _Clock.moment = first_day + timedelta(days=day)
                    life.live(day)
        life.leave_work_waiting()
    # What a server does between requests.
    refresh_fields()
    refresh_figures()


class _Life:
    def __init__(self, scale: int) -> None:
        self.scale, self.chance, self.day = scale, Random(scale), 0
        self.owner = shell_owner()
        others = [create_agent(actor=self.owner, name=name)[0] for name in ("Books", "Shop", "Mail", "Press")]
        self.agents = [Agent.objects.earliest("id"), *others]
        self.people: list[UUID] = []
        create_account(actor=self.owner, email="staff@example.com", name="Counter", departments=["sales"])

    def live(self, day: int) -> None:
        self.day = day
        self._meet_people()
        self._write_notes()
        # The modules take turns. Half of the records are orders, of which a larger company has more kinds.
        if day % 2:
            self._keep_records(f"orders-{day // 2 % (2 * self.scale)}", "operations")
        elif day % 4:
            self._keep_records("payments", "finance", group=self._id())
        else:
            self._keep_records("bookings", "sales")
        for total, do in [
            (LONG_FILE_VERSIONS, self._add_to_the_journal),
            (TASKS, self._do_a_task),
            (PROPOSALS, self._decide_a_proposal),
            (DEPLOYS, self._deploy),
        ]:
            for number in self._due(total):
                do(number)

    def leave_work_waiting(self) -> None:
        owner, agent = self.owner, self.agents[0]
        describe_module(
            actor=owner, name="bookings", shape={"capacity": {"per": ["label", "date"], "places": 40}}
        )
        set_shared(actor=owner, path=Note(0).folder, shared=True)
        form = open_form(actor=owner, site=SITE, module="bookings", notify=False)
        asked = {"label": CLASSES[0], "date": str(timezone.localdate())}
        submit(
            form=form, sent=Submission(name="A visitor", email=person(0)["emails"][0], phone="", rest=asked)
        )
        for number, department in enumerate(DEPARTMENTS):
            task = create_task(actor=owner, department=department, title=self._words(5))
            self._propose(f"rules/waiting-{number}.md")
        ask_owner(actor=agent, task=task.id, question="Which day suits?", choices=["Monday", "Friday"])
        write_file(actor=agent, path="notes/gone.md", body="Soon gone.", base_version=0, note="Drafted")
        apply_change(
            actor=agent, change=Change(path="notes/gone.md", delete=True, base_version=1), note="Tidied"
        )

    def _due(self, total: int) -> range:
        """The numbers of today's share."""
        return range(total * self.scale * self.day // DAYS, total * self.scale * (self.day + 1) // DAYS)

    def _id(self) -> UUID:
        return UUID(int=self.chance.getrandbits(128), version=4)

    def _words(self, count: int) -> str:
        return " ".join(self.chance.choices(WORDS[:1000], k=count)).capitalize()

    def _agent(self) -> Actor:
        return self.chance.choice(self.agents)

    def _meet_people(self) -> None:
        """Half come one by one, and half in an import each year."""
        self._add_people(self._agent(), len(self._due(PEOPLE // 2)))
        if self.day % 365 == 0:
            self._add_people(self.owner, PEOPLE * self.scale // 10, group=self._id())

    def _add_people(self, actor: Actor, count: int, group: UUID | None = None) -> None:
        # As `new_person_id` would have made them then.
        moment = int(timezone.now().timestamp() * 1000) << 80 | 7 << 76 | 1 << 63
        numbers = range(len(self.people), len(self.people) + count)
        rows = [person(number) | {"id": UUID(int=moment | number)} for number in numbers]
        bulk.add_people(actor, rows, group)
        self.people += [row["id"] for row in rows]

    def _keep_records(self, name: str, department: str, group: UUID | None = None) -> None:
        agent, today, records = self._agent(), timezone.localdate(), []
        module = module_to_write(actor=agent, name=name, department=department)
        for number in self._due(RECORDS):
            data = {
                "label": self.chance.choice(CLASSES) if name == "bookings" else self._words(3),
                "amount": self.chance.randrange(500, 50_000) / 100,
                "currency": "EUR",
                "date": str(today + timedelta(days=7 * (name == "bookings"))),
                "status": "pending" if number % 7 == 0 else "paid",
            }
            person_id = self.chance.choice(self.people) if number % 3 else None
            record = {
                "id": self._id(),
                "key": f"{name[0].upper()}{number}",
                "data": data,
                "person_id": person_id,
            }
            is_settled = number % 7 == 0 and number % 70
            records.append((record, data | {"status": "paid"} if is_settled else None))
        bulk.add_records(agent, module, records, group)
        if module.count > ARCHIVED_FROM:
            archive_records(actor=self.owner, module=name, before=today - timedelta(days=30))

    def _write_notes(self) -> None:
        """Each links to an earlier one. The first of a folder makes it, and is written twice."""
        agent, why = self._agent(), self._words(4)
        for note in map(Note, self._due(FILES)):
            linked = Note(note.number // 2)
            body = f"{note.body()}\nSee [[{linked.name}]].\n"
            if note.number % FILES_IN_A_FOLDER < 1:
                for base, text in enumerate(["# Draft\n", body]):
                    write_file(actor=agent, path=note.path, body=text, base_version=base, note=why)
            else:
                bulk.add_file(agent, note.path, body, why, linked=linked.path)

    def _add_to_the_journal(self, number: int) -> None:
        """Only the first and last versions are indexed, as each index entry replaces the one before."""
        agent, body = self._agent(), long_file(number + 1)
        if number in (0, LONG_FILE_VERSIONS * self.scale - 1):
            write_file(actor=agent, path=LONG_FILE, body=body, base_version=number, note="Kept up")
            return
        file = File.objects.get(key=LONG_FILE)
        file.body, file.length, file.updated_by = body, len(body), agent
        file.next_version(actor=agent, note="Kept up")
        file.save()
        log_event(
            agent, Event.Action.CHANGED, Event.Kind.FILE, LONG_FILE, version=file.version, note="Kept up"
        )

    def _do_a_task(self, number: int) -> None:
        agent = self._agent()
        task = create_task(actor=self.owner, department=DEPARTMENTS[number % 5], title=self._words(5))
        if number % 10 == 0:
            ask_owner(actor=agent, task=task.id, question=f"{self._words(6)}?")
            answer_question(actor=self.owner, id=task.id, answer="Yes.")
        claim_task(actor=agent, id=task.id)
        note_task(actor=agent, id=task.id, note=self._words(12))
        release_task(actor=agent, id=task.id, done=True, note=self._words(6))

    def _propose(self, path: str) -> int:
        change = Change(path=path, body=f"# {self._words(3)}\n\n{self._words(60)}.\n", base_version=0)
        return propose_file_change(actor=self._agent(), change=change, note=self._words(6))[0].id

    def _decide_a_proposal(self, number: int) -> None:
        decide = deciding.reject if number % 5 else deciding.approve
        decide(actor=self.owner, id=self._propose(f"rules/rule-{number}.md"), reply=self._words(4))

    def _deploy(self, number: int) -> None:
        files = {name: f"<h1>{self._words(3)}</h1>" for name in ("index.html", f"news-{number % 20}.html")}
        deploy_site(actor=self._agent(), site=SITE, files=files, base_version=number, note="Published")
        if number == 0:
            set_needs_approval(actor=self.owner, site=SITE, needs_approval=False)
