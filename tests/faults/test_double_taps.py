import re

from tests.faults.support import Owner
from tests.support import at_once


def test_taps_that_reach_different_workers_make_one_task(installation):
    installation.set_up()
    owner = Owner(installation.serve("--workers", "2")).sign_in()
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', owner.get("/admin/tasks/new/").text)[1]
    form = {"csrfmiddlewaretoken": token, "title": "Order wax", "department": "sales"}
    answers = at_once([lambda: owner.post("/admin/tasks/new/", **form)] * 8)
    assert {answer.status for answer in answers} == {302}
    assert installation.column("SELECT count(*) FROM office_task WHERE title = 'Order wax'") == [1]
