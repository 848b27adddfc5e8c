import time

from classeur.jobs import SHORT_PAUSE

ADD_DESTINATION = """
from desk.notices.destinations import add_destination
from office.actors import shell_owner
add_destination(actor=shell_owner(), address={address!r})
"""
OUTAGE = """
import time
from django.db import connection
from classeur.jobs import repeat
from desk.notices.delivery import deliver_due
from desk.notices.models import Destination
from office.models import Agent
from tests.desk.notices.steps import let_pass, propose

propose(Agent.objects.get())
let_pass(15)
connection.cursor().execute("ALTER TABLE office_event RENAME TO out_of_reach")
repeat(deliver_due, every=0.1, retry=0.1)
time.sleep(1)
connection.cursor().execute("ALTER TABLE out_of_reach RENAME TO office_event")
for _ in range(300):
    if Destination.objects.get().sent_at:
        break
    time.sleep(0.1)
"""


def test_sending_goes_on_after_the_database_failed(installation, hook):
    installation.set_up()
    installation.run("shell", "-c", ADD_DESTINATION.format(address=hook.address) + OUTAGE)
    assert len(hook.received) == 1


def test_a_notice_outlives_its_server_and_two_others_send_it_once(installation, hook):
    token = installation.set_up()
    installation.run("shell", "-c", ADD_DESTINATION.format(address=hook.address))
    first = installation.serve("--workers", "1")
    proposal = first.api(token).ok(
        "propose", kind="file_change", path="rules/prices.md", base_version=0, body="Prices", note="New"
    )
    first.kill()
    assert hook.received == []

    for _ in range(2):
        installation.serve("--workers", "1")
    assert hook.asked.wait(60)
    time.sleep(SHORT_PAUSE + 1)
    [notice] = hook.received
    assert notice["message"].endswith(f"/proposals/{proposal['id']}/")
