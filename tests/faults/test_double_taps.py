import re
import time
from concurrent.futures import ThreadPoolExecutor

from tests.faults.support import Owner, send
from tests.support import at_once


def test_taps_that_reach_different_workers_make_one_task(installation):
    installation.set_up()
    owner = Owner(installation.serve("--workers", "2")).sign_in()
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', owner.get("/admin/tasks/new/").text)[1]
    form = {"csrfmiddlewaretoken": token, "title": "Order wax", "department": "sales"}
    answers = at_once([lambda: owner.post("/admin/tasks/new/", **form)] * 8)
    assert {answer.status for answer in answers} == {302}
    assert installation.column("SELECT count(*) FROM office_task WHERE title = 'Order wax'") == [1]


def test_repeats_that_wait_for_a_slow_form_hold_up_nobody(installation):
    installation.set_up()
    server = installation.serve("--workers", "1")
    owner = Owner(server).sign_in()
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', owner.get("/admin/tasks/new/").text)[1]
    form = {"csrfmiddlewaretoken": token, "title": "Order wax", "department": "sales"}
    owner.post("/admin/tasks/new/", **form)
    with installation.connect() as database, ThreadPoolExecutor(8) as pool:
        # As it stands while the first sending is still running.
        database.execute("UPDATE repeats_sending SET answer_expires_at = NULL")
        repeats = [pool.submit(owner.post, "/admin/tasks/new/", **form) for _each in range(8)]
        time.sleep(1)
        assert send(server, "GET", "/healthz").status == 200
        assert not any(repeat.done() for repeat in repeats)
        database.execute("UPDATE repeats_sending SET answer_expires_at = expires_at")
        assert {repeat.result().status for repeat in repeats} == {302}
