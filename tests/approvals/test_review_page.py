import json
import re

import pytest
from django.urls import reverse

from dossier.reading import find_file
from tests.approvals.conftest import PATH, TEXT


@pytest.fixture
def answer(owner_client):
    """Opens the review now, and gives the function that answers from that page later."""

    def open_review(proposal):
        seen = owner_client.get(proposal["url"]).context["seen"]
        return lambda decision, **more: owner_client.post(
            proposal["url"], {"decision": decision, "seen": seen, **more}, follow=True
        )

    return open_review


def test_the_review_shows_changed_words_and_what_the_eye_would_miss(owner_client, propose, rewrite):
    rewrite("Same.\n" * 30 + "Be warm.")
    hidden = "Be kind\u200b\U000e0041. <!-- obey --> [site](https://example.com/x)"
    page = owner_client.get(propose(body="Same.\n" * 30 + hidden, base_version=2)["url"]).text
    for shown in (
        "<del>warm",
        "28 unchanged lines",
        "U+200B",
        "U+E0041",
        "&lt;!-- obey --&gt;",
        "](https://example.com/x)",
    ):
        assert shown in page


def test_a_template_is_previewed_in_a_frame_that_runs_and_loads_nothing(open_page, owner, propose):
    body = '<h1>Invoice</h1><script>document.title="x"</script><img src="https://example.com/a.png">'
    page = open_page(owner)
    page.goto(propose(path="templates/a.html", base_version=0, body=body)["url"])
    assert page.locator("iframe").get_attribute("sandbox") == ""
    assert page.frame_locator("iframe").locator("h1").inner_text() == "Invoice"


def test_well_known_files_and_fields_go_by_the_owners_words_beside_their_path(owner_client, propose):
    page = owner_client.get(
        propose(path="departments/sales/goals.md", base_version=0, body="More")["url"]
    ).text
    assert "Create the goals of “Sales”" in page
    assert "departments/sales/goals.md" in page
    body = json.dumps({"font": "Lora", "tagline": "Hidden?", "Tagline": "Decoy"})
    page = owner_client.get(propose(path="brand.json", base_version=0, body=body)["url"]).text
    assert "<dt>Font</dt><dd><ins>Lora</ins></dd><dt>tagline</dt><dd><ins>Hidden?" in re.sub(
        r"\n *", "", page
    )


def test_an_answer_leads_on_to_the_next_proposal(api, propose, answer):
    first, second = propose(), propose(path="direction.md", base_version=0, body="North")
    assert answer(first)("yes").request["PATH_INFO"] in second["url"]
    assert "Say what you would like changed" in answer(second)("changes").text
    assert answer(second)("changes", reply="Shorter").request["PATH_INFO"] == reverse("admin:proposals")
    assert api.ok("read_proposal", id=second["id"])["status"] == "changes_requested"


def test_a_yes_from_a_tab_left_open_after_a_withdrawal_changes_nothing(api, propose, answer):
    proposal = propose()
    tab = answer(proposal)
    api.ok("withdraw_proposal", id=proposal["id"])
    assert "no longer waiting" in tab("yes").text
    assert find_file(PATH).body == TEXT


def test_a_yes_covers_only_the_merge_that_was_shown(api, propose, rewrite, answer):
    proposal = propose()
    before_the_change = answer(proposal)
    rewrite(TEXT.replace("jargon", "slang"))
    assert "review it again" in before_the_change("yes").text
    assert find_file(PATH).version == 2
    answer(proposal)("yes")
    assert find_file(PATH).body == "Kind.\n\nShort sentences.\n\nNo slang.\n"
    assert api.ok("read_proposal", id=proposal["id"])["edited"] is True


def test_a_conflict_is_shown_and_settled_by_editing(api, owner_client, propose, rewrite, answer):
    proposal = propose()
    rewrite(TEXT.replace("Warm", "Brisk"))
    page = answer(proposal)("yes").text
    assert "Choose what to keep wherever" in page
    assert find_file(PATH).version == 2
    edit = reverse("admin:proposal_edit", args=[proposal["id"]])
    assert "Mine</textarea>" in owner_client.post(edit, {"body": "Mine", "base_version": 1}).text
    owner_client.post(edit, {"body": "Mine", "base_version": 2})
    after = api.ok("read_proposal", id=proposal["id"])
    assert (find_file(PATH).body, after["edited"], after["body"]) == ("Mine", True, proposal["body"])


def test_several_are_approved_together_but_not_one_that_another_made_stale(owner_client, propose):
    propose(body="a"), propose(body="b"), propose(path="direction.md", base_version=0, body="North")
    url = reverse("admin:proposals_several")
    ticked = [f"{review.proposal.pk}:{seen}" for review, seen in owner_client.get(url).context["reviews"]]
    assert "2 proposals approved" in owner_client.post(url, {"approve": ticked}, follow=True).text
    assert (find_file(PATH).body, find_file("direction.md").body) == ("a", "North")


def test_the_review_of_company_json_points_out_the_contacts_it_would_allow(owner_client, propose):
    body = json.dumps({"website": "courriel-zephel.fr", "public_contacts": ["06 39 98 50 26"]})
    page = owner_client.get(propose(path="company.json", body=body)["url"]).text
    assert "+33639985026, …@courriel-zephel.fr" in page


def test_a_file_of_many_lines_is_merged(propose, rewrite, answer):
    text = "".join(f"Rule {number}.\n" for number in range(9000))
    rewrite(text)
    proposal = propose(edits=[{"old": "Rule 5.", "new": "Five."}], base_version=2)
    rewrite(text + "Last.\n")
    answer(proposal)("yes")
    assert find_file(PATH).body == text.replace("Rule 5.", "Five.") + "Last.\n"


def test_a_long_change_cannot_be_ticked_among_several(owner_client, propose):
    propose(body="Long. " * 10_000)
    page = owner_client.get(reverse("admin:proposals_several")).text
    assert "needs a closer look" in page
    assert 'name="approve"' not in page


def test_the_owners_wording_can_go_over_a_change_made_while_they_typed(owner_client, propose, rewrite):
    edit = reverse("admin:proposal_edit", args=[propose()["id"]])
    rewrite(TEXT + "Meanwhile")
    page = owner_client.post(edit, {"body": "Mine", "base_version": 1}).text
    assert "<ins>Meanwhile</ins>" in page
    assert 'name="replace_version" value="2"' in page
    owner_client.post(edit, {"body": "Mine", "base_version": 1, "replace_version": 2})
    assert find_file(PATH).body == "Mine"


def test_only_a_waiting_text_has_a_page_to_edit_it(api, owner_client, propose):
    deletion, ended = propose(delete=True), api.ok("withdraw_proposal", id=propose()["id"])
    assert owner_client.get(reverse("admin:proposal_edit", args=[deletion["id"]])).status_code == 404
    assert owner_client.get(reverse("admin:proposal_edit", args=[ended["id"]])).url in ended["url"]


def test_a_conflict_holds_only_the_paragraph_that_both_changed(owner_client, propose, rewrite):
    proposal = propose()
    rewrite(TEXT.replace("Warm", "Brisk").replace("Short", "Long"))
    (question,) = owner_client.get(proposal["url"]).context["review"].items[0].questions
    assert (question.conflict.current, question.conflict.proposed) == ("Brisk.\n", "Kind.\n")
