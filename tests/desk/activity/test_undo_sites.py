import pytest
from django.urls import reverse
from django.utils import timezone

from approvals.deciding import approve, waiting
from dossier.models import Site
from dossier.sites.deploys import deploy_site
from dossier.sites.reading import body_of
from sites.models import Draft
from tests.desk.activity.undoing import reasons, take_back, undo_all

FIRST = {"index.html": "<p>Home</p>", "menu.html": "<p>Tea</p>"}


def published():
    return {entry.path: body_of(entry) for entry in Site.objects.get().live_files()}


def deploy(actor, files, **more):
    base = Site.objects.values_list("version", flat=True).first() or 0
    deploy_site(actor=actor, site="shop", files=files, base_version=base, note="Because", **more)


@pytest.fixture(autouse=True)
def shop(owner):
    deploy(owner, FIRST)


@pytest.fixture
def proposal(api):
    files = {"menu.html": "<p>Coffee</p>"}
    draft = api.ok("deploy_site", site="shop", files=files, base_version=1, note="New menu", draft=True)
    return api.ok("propose", kind="change_set", changes=[{"draft": draft["draft"]}], note="New menu")


def test_a_page_that_someone_else_deployed_since_stays(owner, agent):
    deploy(agent, {"menu.html": "<p>Coffee</p>", "news.html": "<p>News</p>"})
    deploy(owner, {"index.html": "<p>Welcome</p>"})
    before = published()

    outcome = undo_all(owner, agent)
    assert (published(), outcome.left) == (FIRST | {"index.html": "<p>Welcome</p>"}, [])
    assert (take_back(owner, outcome).left, published()) == ([], before)


def test_a_tick_on_a_page_that_both_changed_spares_the_other_pages(owner, agent):
    deploy(agent, {"menu.html": "<p>Coffee</p>"})
    deploy(owner, {"menu.html": "<p>Cocoa</p>", "index.html": "<p>Welcome</p>"})

    assert reasons(undo_all(owner, agent)) == {"shop": "Changed since by Maëlle."}
    undo_all(owner, agent, ticked={"site:shop"})
    assert published() == FIRST | {"index.html": "<p>Welcome</p>"}


def test_an_undo_of_a_deploy_is_no_change_by_the_owner(owner, agent):
    deploy(agent, {"menu.html": "<p>Coffee</p>"})
    outcome = undo_all(owner, agent)
    again = undo_all(owner, agent)
    assert (again.steps, again.left) == ([], [])

    take_back(owner, outcome)
    assert (undo_all(owner, agent).left, published()) == ([], FIRST)


def test_a_proposed_draft_can_be_approved_once_the_undo_is_taken_back(owner, agent, proposal):
    outcome = undo_all(owner, agent)
    assert not waiting()

    take_back(owner, outcome)
    approve(actor=owner, id=proposal["id"])
    assert published()["menu.html"] == "<p>Coffee</p>"


def test_a_proposal_whose_draft_was_cleared_is_listed_and_not_put_back(owner, api, proposal):
    since = timezone.now()
    api.ok("withdraw_proposal", id=proposal["id"])

    outcome = undo_all(owner, api.agent, since)
    assert list(reasons(outcome).values()) == ["Its draft is gone. Ask your AI to propose it again."]
    assert not waiting()


def test_drafts_are_listed_with_their_link_before_and_after_the_undo(owner_client, agent, proposal):
    url = reverse("admin:undo_agent", args=[agent.pk])
    preview = owner_client.get(url)
    done = owner_client.post(url, {"seen": preview.context["plan"].fingerprint}, follow=True)

    assert "1 change was undone." in done.text
    assert all(Draft.objects.get().preview_url in page.text for page in (preview, done))
