import signal

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import send

PATHS = ["rules/prices.md", "templates/quote.md", "skills/quote/SKILL.md"]
DIE_AFTER_SAVING = """
import os, signal
from django.core.management import call_command
from django.db.models.signals import post_save

def die(sender, instance, **_):
    if {moment}:
        os.kill(os.getpid(), signal.SIGKILL)

post_save.connect(die)
call_command("decide", "{id}", "--yes")
"""
MOMENTS = [
    "getattr(instance, 'target', '') == 'templates/quote.md'",
    # The last thing that a yes stores, once the files and the site are in.
    "sender.__name__ == 'Proposal'",
]


def test_a_process_killed_during_a_yes_leaves_all_or_nothing(company, server, api, owner):
    def propose(price, version):
        base = {"base_version": version}
        site = {"site": "shop", "files": {"index.html": price}, "note": "Price", "draft": True, **base}
        changes = [{"path": path, "body": price, **base} for path in PATHS]
        changes.append({"draft": api.ok("deploy_site", **site)["draft"]})
        return api.ok("propose", kind="change_set", changes=changes, note="Price")

    def state():
        prices = {api.ok("read", path=path)["body"] for path in PATHS}
        prices.add(send(server, "GET", "/sites/shop/").text)
        return prices, api.ok("read_proposal", id=rise["id"])["status"]

    owner.decide(propose("18 €", 0))
    rise = propose("20 €", 1)
    for moment in MOMENTS:
        script = DIE_AFTER_SAVING.format(moment=moment, id=rise["id"])
        assert company.run("shell", "-c", script, check=False).returncode == -signal.SIGKILL
        assert state() == ({"18 €"}, "pending")
        check_nothing_is_half_there(company)
    owner.decide(rise)
    assert state() == ({"20 €"}, "approved")
    check_nothing_is_half_there(company)
