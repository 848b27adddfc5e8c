import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.urls import reverse
from django.utils import timezone

from approvals.deciding import approve, fingerprint, reject, review_of
from approvals.proposing import get_proposal
from desk.leaks.by_value import purge_value
from desk.leaks.purge import purge_version
from dossier.models import Deploy, Site
from dossier.sites.hosting import set_needs_approval
from office.models import AllowedValue, Event
from office.refusals import Refusal
from office.screening import allow_values, company_policy, findings_in
from records.models import Record
from sites.drafts import clear_old_drafts
from sites.hosts import SANDBOX
from sites.models import Draft, DraftFile
from tests.dossier.sites.samples import CUSTOMER, PNG, deploy, encoded
from tests.support import KEY, stored_text

pytestmark = pytest.mark.usefixtures("site")

NOTE = {"site": "main", "note": "New prices."}


def draft(api, **given):
    version = Site.objects.get(name="main").version
    made = api.ok("deploy_site", **{**NOTE, "draft": True, "base_version": version, **given})
    return made["draft"], urlsplit(made["preview_url"]).path


def propose(api, id, **more):
    return api.ok("propose", kind="change_set", changes=[{"draft": id}], note="Prices.", **more)["id"]


def say_yes(owner, id, **options):
    return approve(actor=owner, id=id, seen=fingerprint(review_of(get_proposal(id))), **options)


def test_edits_change_part_of_a_page(api, client):
    edits = {"INDEX.html": [{"old": "Café", "new": "Thé"}]}
    assert api.ok("deploy_site", edits=edits, base_version=1, **NOTE)["version"] == 2
    assert client.get("/sites/main/").text == "<h1>Thé</h1>"
    api.refused("stale_version", "deploy_site", edits=edits, base_version=1, **NOTE)


@pytest.mark.parametrize("is_draft", [False, True])
@pytest.mark.parametrize(
    ("code", "given"),
    [
        ("edit_mismatch", {"edits": {"index.html": [{"old": "Tea", "new": "a"}]}}),
        ("not_found", {"edits": {"absent.html": [{"old": "a", "new": "b"}]}}),
        ("not_found", {"remove": ["absent.html"]}),
        ("invalid_arguments", {"edits": {"logo.png": [{"old": "a", "new": "b"}]}}),
        ("invalid_arguments", {"edits": {"index.html": []}}),
        ("invalid_arguments", {}),
        ("invalid_path", {"edits": {"app.js": [{"old": "a", "new": "b"}]}, "files": {"app.js": "c"}}),
        ("contact_found", {"edits": {"index.html": [{"old": "Café", "new": CUSTOMER}]}}),
        ("secret_found", {"files": {"app.js": KEY}}),
    ],
)
def test_a_bad_change_is_refused_and_leaves_nothing(api, code, given, is_draft):
    api.refused(code, "deploy_site", draft=is_draft, base_version=1, **NOTE, **given)
    assert (Site.objects.get().version, Draft.objects.count()) == (1, 0)


def test_a_draft_is_seen_only_by_its_link_and_in_the_sandbox(api, client):
    events = Event.objects.count()
    id, home = draft(api, files={"index.html": "New", "a/b.png": encoded(PNG)}, remove=["prices.html"])
    assert (client.get("/sites/main/").text, Event.objects.count()) == ("<h1>Café</h1>", events)
    page = client.get(home)
    assert (page.text, page["Content-Security-Policy"]) == ("New", SANDBOX)
    assert "noindex" in page["X-Robots-Tag"]
    assert client.get(f"{home}about", follow=True).text == "About"
    assert client.get(f"{home}a/b.png").content == client.get(f"{home}logo.png").content == PNG
    for absent in (f"{home}prices.html", f"/sites/_draft-{id * 2}/", "/sites/_draft-/"):
        assert client.get(absent).status_code == 404
    secret = Draft.objects.get().secret
    assert secret not in str([api.ok("read_proposal", id=propose(api, id)), api.ok("briefing")])


@pytest.mark.parametrize("start", ["", "/sites/main/", "{url}"])
def test_a_previews_form_books_nothing(api, client, form, start):
    action = start.format(url=form.site.url) + "forms/bookings"
    _id, home = draft(api, files={"index.html": f'<form method="post" action="{action}">'})
    shown = re.search(r'action="(.*)"', client.get(home).text)[1]
    assert shown.removeprefix(home) == "forms/bookings"
    assert "Nothing was sent" in client.post(f"{home}forms/bookings", {"name": "Iris"}).text
    assert not Record.objects.exists()


def test_a_yes_publishes_in_the_agents_name_and_clears_the_draft(api, owner, owner_client, client):
    id, home = draft(api, files={"index.html": "<p>Tisane</p>"}, remove=["app.js"])
    proposal = say_yes(owner, propose(api, id))
    assert client.get("/sites/main/").text == "<p>Tisane</p>"
    assert client.get("/sites/main/app.js").status_code == client.get(home).status_code == 404
    assert (Deploy.objects.first().actor_id, DraftFile.objects.count()) == (api.agent.pk, 0)
    assert Event.objects.get(kind="site", version=2).details == {"approved_by": owner.name}
    assert "Tisane" in owner_client.get(proposal.get_absolute_url()).text
    api.refused("not_found", "propose", kind="change_set", changes=[{"draft": id}], note="Again.")


def test_a_draft_can_start_a_site(api, owner, client):
    id, home = draft(api, site="shop", base_version=0, files={"index.html": "Shop"})
    assert (client.get(home).text, client.get("/sites/shop/").status_code) == ("Shop", 404)
    say_yes(owner, propose(api, id))
    assert client.get("/sites/shop/").text == "Shop"


def test_a_draft_outlives_a_replaced_proposal_but_not_a_no(api, owner, client):
    id, home = draft(api, files={"index.html": "Tisane"})
    changes = [{"draft": id}, {"path": "a.md", "base_version": 0, "body": "A"}]
    second = api.ok("propose", kind="change_set", changes=changes, note="More.", replaces=propose(api, id))
    assert client.get(home).status_code == 200
    reject(actor=owner, id=second["id"])
    assert client.get(home).status_code == 404
    assert "Tisane" not in stored_text()


def test_a_draft_is_cleared_after_30_days(api, owner, owner_client, client):
    id, home = draft(api, files={"index.html": "Tisane"})
    waiting = propose(api, id)
    Draft.objects.update(at=timezone.now() - timedelta(days=29))
    clear_old_drafts()
    assert client.get(home).status_code == 200
    Draft.objects.update(at=timezone.now() - timedelta(days=30))
    assert client.get(home).status_code == 404
    with pytest.raises(Refusal):
        say_yes(owner, waiting)
    clear_old_drafts()
    assert "Tisane" not in stored_text()
    assert "has been cleared" in owner_client.get(reverse("admin:proposal", args=[waiting])).text


def test_a_site_that_has_moved_on_keeps_both_changes(api, agent, owner, client):
    deploy(agent, {"index.html": "Cut 18\nOpen Monday\n"})
    id, home = draft(api, edits={"index.html": [{"old": "18", "new": "20"}]})
    waiting = propose(api, id)
    seen = fingerprint(review_of(get_proposal(waiting)))
    deploy(agent, {"index.html": "Cut 18\nOpen Friday\n", "new.html": "New"})
    with pytest.raises(Refusal, match="changed meanwhile"):
        approve(actor=owner, id=waiting, seen=seen)
    previewed = client.get(home).text
    say_yes(owner, waiting)
    assert client.get("/sites/main/").text == previewed == "Cut 20\nOpen Friday\n"
    assert client.get("/sites/main/new.html").text == "New"


@pytest.mark.parametrize(("side", "page", "script"), [("current", "19", 200), ("proposed", "20", 404)])
def test_a_clash_is_the_owners_to_settle(api, agent, owner, owner_client, client, side, page, script):
    waiting = propose(api, draft(api, files={"prices.html": "20"}, remove=["app.js"])[0])
    deploy(agent, {"prices.html": "19", "app.js": "let b"})
    with pytest.raises(Refusal, match="Choose what to keep"):
        say_yes(owner, waiting)
    review = owner_client.get(reverse("admin:proposal", args=[waiting])).text
    say_yes(owner, waiting, choices=dict.fromkeys(re.findall(r'name="(choice-[^"]+)', review), side))
    assert client.get("/sites/main/prices").text == page
    assert client.get("/sites/main/app.js").status_code == script


def test_a_site_that_needs_a_yes_has_no_other_way_in(api, agent, owner, owner_client, client):
    offer = reverse("admin:site_approval", args=["main"])
    assert offer in owner_client.get("/admin/").text
    owner_client.post(offer, {"needs_approval": "yes"})
    assert offer not in owner_client.get("/admin/").text
    edits = [{"old": "Café", "new": "Thé"}]
    for given in ({"files": {"a.html": "A"}}, {"edits": {"index.html": edits}}, {"remove": ["app.js"]}):
        api.refused("approval_required", "deploy_site", site="MAIN", base_version=1, note="Now.", **given)
    file = {"path": "sites/main/index.html", "base_version": 1, "note": "Now."}
    api.refused("site_path", "write", body="A", **file)
    api.refused("site_path", "edit", edits=edits, **file)
    api.refused("site_path", "move_file", to="a.md", **file)
    api.refused("site_path", "delete_file", **file)
    api.refused("site_path", "propose", kind="file_change", body="A", **file)
    with pytest.raises(Refusal):
        set_needs_approval(actor=agent, site="main", needs_approval=False)
    assert api.ok("briefing")["sites"][0]["needs_approval"]
    say_yes(owner, propose(api, draft(api, edits={"index.html": edits})[0]))
    deploy(owner, {"images/a.png": PNG})
    assert (client.get("/sites/main/").text, Site.objects.get().version) == ("<h1>Thé</h1>", 3)


def test_a_draft_needs_the_sites_scope(api, make_api):
    id, _home = draft(api, files={"index.html": "New"})
    other = make_api("Reader", scopes=["files"])
    other.refused("forbidden", "deploy_site", draft=True, files={"a.html": "A"}, base_version=1, **NOTE)
    other.refused("forbidden", "propose", kind="change_set", changes=[{"draft": id}], note="Mine.")


@pytest.fixture
def key_allowed(owner):
    allow_values(actor=owner, findings=[found for _part, found in findings_in({"": KEY}, company_policy())])


@pytest.mark.usefixtures("key_allowed")
def test_a_scan_and_a_purge_reach_drafts_and_long_scripts(api, agent, owner, owner_client, client):
    deploy(agent, {"long.js": f"// {KEY}\n" + "let a;\n" * 30_000})
    draft(api, files={"drafted.html": KEY})
    AllowedValue.objects.all().delete()
    scan = owner_client.get(reverse("admin:rescan")).text
    assert "sites/main/long.js" in scan
    assert "sites/main/drafted.html" in scan
    etag = client.get("/sites/main/long.js")["ETag"]
    assert purge_value(actor=owner, value=KEY).left == []
    assert KEY not in stored_text()
    assert client.get("/sites/main/long.js", headers={"If-None-Match": etag}).status_code == 200


@pytest.mark.usefixtures("key_allowed")
def test_purging_a_pages_version_clears_a_draft_that_repeats_its_secret(api, agent, owner):
    deploy(agent, {"index.html": f"Old {KEY}"})
    draft(api, edits={"index.html": [{"old": "Old", "new": "New"}]})
    deploy(agent, {"index.html": "Clean"})
    AllowedValue.objects.all().delete()
    purge_version(actor=owner, path="sites/main/index.html", version=2)
    assert KEY not in stored_text()
