import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from approvals.deciding import approve, approve_edited
from approvals.models import Proposal
from approvals.rewording import reword
from desk.leaks.purge import purge_version
from desk.privacy.erasure import erase_person
from dossier.reading import find_file
from dossier.services import write_file
from office.refusals import Refusal

OFFERS, SKILL, TEMPLATE = "rules/offers.md", "skills/send-quote/SKILL.md", "templates/invoice.html"
PRICES = {OFFERS: "Cut: 18 €\nDye: 40 €\n", SKILL: "Quote 18 € for a cut.\n", TEMPLATE: "<p>Cut: 18 €</p>"}
RISE = [{"path": path, "base_version": 1, "edits": [{"old": "18", "new": "20"}]} for path in PRICES]
RISEN = {path: body.replace("18", "20") for path, body in PRICES.items()}


@pytest.fixture
def write(owner):
    def write(path, body):
        file = find_file(path)
        write_file(
            actor=owner, path=path, body=body, base_version=file.version if file else 0, note="By hand"
        )

    for path, body in PRICES.items():
        write(path, body)
    return write


@pytest.fixture
def propose_set(api, write):
    return lambda changes=RISE, **more: api.ok(
        "propose", kind="change_set", changes=changes, note="Why", **more
    )


def bodies():
    return {path: find_file(path).body for path in PRICES}


def tap(client, url, **fields):
    return client.post(url, {"seen": client.get(url).context["seen"], **fields}, follow=True)


def author_of(api, path):
    return api.ok("history", path=path)["events"][0]["actor"]["name"]


def test_one_yes_applies_every_sort_of_change(api, owner, propose_set):
    changes = [
        RISE[0],
        {"path": SKILL, "base_version": 1, "delete": True},
        {"path": TEMPLATE, "base_version": 1, "to": "templates/bill.html"},
        {"path": "direction.md", "base_version": 0, "body": "North"},
    ]
    proposal = propose_set(changes)
    assert (proposal["changes"], bodies()) == (changes, PRICES)
    assert api.ok("list_proposals")["proposals"][0]["changes"][3] == {
        "path": "direction.md",
        "base_version": 0,
    }
    assert propose_set(changes)["id"] == proposal["id"]
    approve(actor=owner, id=proposal["id"])
    assert [find_file(path) for path in (SKILL, TEMPLATE)] == [None, None]
    made = [find_file(path).body for path in (OFFERS, "templates/bill.html", "direction.md")]
    assert made == [RISEN[OFFERS], PRICES[TEMPLATE], "North"]
    assert (author_of(api, OFFERS), api.ok("read_proposal", id=proposal["id"])["edited"]) == ("Claude", False)


@pytest.mark.parametrize(
    ("code", "item"),
    [
        ("stale_version", {"path": SKILL, "base_version": 2, "body": "a"}),
        ("edit_mismatch", {"path": SKILL, "base_version": 1, "edits": [{"old": "absent", "new": ""}]}),
        ("contact_found", {"path": SKILL, "base_version": 1, "body": "Call 06 39 98 50 26."}),
        ("site_path", {"path": "sites/main/index.html", "base_version": 0, "body": "a"}),
        ("invalid_arguments", {"path": OFFERS.upper(), "base_version": 1, "body": "a"}),
        ("invalid_arguments", {"path": SKILL, "base_version": 1, "body": "a", "delete": True}),
        ("invalid_arguments", {"path": SKILL, "base_version": "one", "body": "a"}),
        ("invalid_arguments", {"path": SKILL, "base_version": 1, "body": "a", "text": "b"}),
        ("invalid_arguments", {}),
        ("invalid_arguments", "a"),
    ],
)
def test_a_refusal_names_its_item(api, write, code, item):
    assert api.refused(code, "propose", kind="change_set", changes=[RISE[0], item], note="Why")["change"] == 1
    assert not Proposal.objects.exists()


@pytest.mark.parametrize("count", [0, 51])
def test_a_set_has_1_to_50_items(api, count):
    changes = [{"path": f"{number}.md", "base_version": 0, "body": "a"} for number in range(count)]
    api.refused("invalid_arguments", "propose", kind="change_set", changes=changes, note="Why")


def test_each_item_needs_the_agents_rights(make_api, write):
    changes = [RISE[0], {"path": "departments/finance/goals.md", "base_version": 0, "body": "a"}]
    for index, access in enumerate([{"scopes": ["sites"]}, {"departments": ["sales"]}]):
        limited = make_api(f"Limited {index}", **access)
        assert (
            limited.refused("forbidden", "propose", kind="change_set", changes=changes, note="Why")["change"]
            == index
        )


def test_a_set_can_make_a_contact_public_and_use_it(owner, owner_client, propose_set):
    company = json.dumps({"phone": "01 99 00 10 10"})
    proposal = propose_set(
        [
            {"path": OFFERS, "base_version": 1, "body": "Call 01 99 00 10 10."},
            {"path": "company.json", "base_version": 1, "body": company},
        ]
    )
    assert "+33199001010" in owner_client.get(proposal["url"]).text
    reword(actor=owner, id=proposal["id"], index=0, body="Ring 01 99 00 10 10.", base_version=1)
    approve(actor=owner, id=proposal["id"])
    assert find_file(OFFERS).body == "Ring 01 99 00 10 10."


def test_an_item_refused_at_the_yes_leaves_every_file_as_it_was(owner, propose_set, write):
    write("company.json", json.dumps({"phone": "01 99 00 10 10"}))
    proposal = propose_set(
        [*RISE, {"path": "direction.md", "base_version": 0, "body": "Call 01 99 00 10 10."}]
    )
    write("company.json", "{}")
    with pytest.raises(Refusal) as refused:
        approve(actor=owner, id=proposal["id"])
    assert (refused.value.details["change"], bodies()) == (3, PRICES)
    assert refused.value.message.startswith("Create your direction")
    assert Proposal.objects.get().is_pending


def test_the_yes_is_tied_to_every_file_that_was_shown(api, owner_client, propose_set, write):
    proposal = propose_set()
    seen = owner_client.get(proposal["url"]).context["seen"]
    write(OFFERS, "Cut: 18 €\nDye: 45 €\n")
    assert api.ok("read_proposal", id=proposal["id"])["stale"] is True
    assert "review it again" in owner_client.post(proposal["url"], {"decision": "yes", "seen": seen}).text
    assert find_file(SKILL).body == PRICES[SKILL]
    tap(owner_client, proposal["url"], decision="yes")
    assert bodies() == {**RISEN, OFFERS: "Cut: 20 €\nDye: 45 €\n"}
    assert "<ins>45</ins>" in owner_client.get(proposal["url"]).text


@pytest.mark.parametrize(
    ("side", "cut"),
    [("current", "Cut: 19 €\n"), ("proposed", "Cut: 20 €\n"), ("both", "Cut: 19 €\nCut: 20 €\n")],
)
def test_a_clash_is_settled_by_mine_theirs_or_both(owner_client, propose_set, write, side, cut):
    url = propose_set()["url"]
    write(OFFERS, "Cut: 19 €\nDye: 45 €\n")
    assert "Choose what to keep wherever" in tap(owner_client, url, decision="yes").text
    tap(owner_client, url, decision="yes", **{"choice-0-2-0": side})
    assert bodies() == {**RISEN, OFFERS: cut + "Dye: 45 €\n"}


def test_a_great_many_clashes_in_a_file_take_one_answer(owner_client, propose_set, write):
    def prices(price, title="Prices"):
        return f"{title}\n\n" + "".join(f"Offer{number}: {price} €\n" for number in range(40))

    write(OFFERS, prices(18))
    url = propose_set([{"path": OFFERS, "base_version": 2, "body": prices(20)}])["url"]
    write(OFFERS, prices(19, "Our prices"))
    tap(owner_client, url, decision="yes", **{"choice-0-3-0": "proposed"})
    assert find_file(OFFERS).body == prices(20, "Our prices")


@pytest.mark.parametrize(("side", "body"), [("current", None), ("proposed", RISEN[SKILL])])
def test_a_file_deleted_meanwhile_stays_so_or_comes_back(api, owner_client, propose_set, side, body):
    url = propose_set()["url"]
    api.ok("delete_file", path=SKILL, base_version=1, note="Unused")
    tap(owner_client, url, decision="yes", **{"choice-1-2-0": side})
    assert (api.call("read", path=SKILL)[1].get("body"), find_file(OFFERS).body) == (body, RISEN[OFFERS])


def test_a_rewording_waits_for_the_yes_with_the_reply_and_choices_and_is_the_owners(
    api, owner_client, propose_set, write
):
    proposal = propose_set()
    write(OFFERS, "Cut: 19 €\nDye: 40 €\n")
    editor = tap(owner_client, proposal["url"], edit=1, reply="Thanks", **{"choice-0-2-0": "proposed"})
    assert RISEN[SKILL] in editor.text
    review = owner_client.post(
        editor.redirect_chain[-1][0], {"body": "Say 20 €.", "base_version": 1}, follow=True
    )
    for kept in ("Thanks</textarea>", 'value="proposed" required checked', "In your words"):
        assert kept in review.text
    assert (find_file(SKILL).version, api.ok("read_proposal", id=proposal["id"])["reply"]) == (1, None)
    tap(owner_client, review.redirect_chain[-1][0], decision="yes", reply="Thanks")
    assert bodies() == {**RISEN, SKILL: "Say 20 €."}
    assert [author_of(api, path) for path in (SKILL, TEMPLATE)] == ["Maëlle", "Claude"]
    after = api.ok("read_proposal", id=proposal["id"])
    assert (after["edited"], after["reply"], after["changes"]) == (True, "Thanks", RISE)


def test_a_rewording_is_merged_in_its_turn_or_dropped(owner, owner_client, propose_set, write):
    proposal = propose_set()
    for index, body in enumerate(["Cut: 21 €\nDye: 40 €\n", "Mine"]):
        reword(actor=owner, id=proposal["id"], index=index, body=body, base_version=1)
    write(OFFERS, "Cut: 18 €\nDye: 45 €\n")
    tap(owner_client, proposal["url"], drop=1)
    tap(owner_client, proposal["url"], decision="yes")
    assert bodies() == {**RISEN, OFFERS: "Cut: 21 €\nDye: 45 €\n"}


@pytest.mark.parametrize(("body", "author"), [(RISEN[OFFERS], "Claude"), ("Mine", "Maëlle")])
def test_a_lone_text_is_the_owners_only_if_they_changed_it(api, owner, write, body, author):
    id = api.ok("propose", kind="file_change", note="Why", **RISE[0])["id"]
    approve_edited(actor=owner, id=id, body=body, base_version=1)
    assert (find_file(OFFERS).body, author_of(api, OFFERS)) == (body, author)


def test_the_brand_is_reworded_in_its_form_and_keeps_the_owners_slogan(api, owner_client, write):
    brand = {"tagline": "", "primary_color": "", "motif": "waves"}
    write("brand.json", json.dumps(brand))
    body = json.dumps({**brand, "primary_color": "#112233"})
    proposal = api.ok("propose", kind="file_change", path="brand.json", base_version=1, body=body, note="Why")
    write("brand.json", json.dumps({**brand, "tagline": "Made by hand"}))
    editor = tap(owner_client, proposal["url"], edit=0, reply="Darker")
    shown = {field.name: field.value() or "" for field in editor.context["form"]}
    assert (shown["tagline"], shown["primary_color"], shown["reply"]) == ("Made by hand", "#112233", "Darker")
    owner_client.post(editor.redirect_chain[-1][0], {**shown, "primary_color": "#001122"})
    assert json.loads(find_file("brand.json").body) == {
        **brand,
        "tagline": "Made by hand",
        "primary_color": "#001122",
    }


def test_the_company_is_reworded_in_its_form_or_as_text(owner_client, propose_set):
    proposal = propose_set(
        [RISE[0], {"path": "company.json", "base_version": 1, "body": '{"name": "Brumelle"}'}]
    )
    url = reverse("admin:proposal_edit", args=[proposal["id"]]) + "?item=1"
    assert "body" in owner_client.get(url + "&text=1").context["form"].fields
    shown = {field.name: field.value() or "" for field in owner_client.get(url).context["form"]}
    owner_client.post(url, {**shown, "currency": "CHF"})
    tap(owner_client, proposal["url"], decision="yes")
    assert json.loads(find_file("company.json").body) == {"name": "Brumelle", "currency": "CHF"}


def test_the_owner_reads_plain_names_and_the_shell_exact_ones(propose_set):
    id = propose_set()["id"]
    assert (
        Proposal.objects.get().headline
        == "3 changes: your offers, the skill “send quote”, the template “invoice”"
    )
    call_command("decide", stdout=(listing := StringIO()))
    assert f"Change {OFFERS}; Change {SKILL}; Change {TEMPLATE}" in listing.getvalue()
    call_command("decide", id, "--yes", stdout=StringIO())
    assert bodies() == RISEN


def test_an_erasure_reaches_a_set_and_its_rewordings_but_not_the_path_of_a_file_that_exists(
    api, owner, propose_set
):
    person = api.ok("save_person", name="Éloïse Kervadec")
    path = "customers/eloise-kervadec.md"
    api.ok("write", path=path, body="Likes tea.", base_version=0, note="A card")
    thanks = {"path": "rules/thanks.md", "base_version": 0, "body": "Thank Éloïse Kervadec."}
    id = propose_set([{"path": path, "base_version": 1, "delete": True}, thanks])["id"]
    reword(actor=owner, id=id, index=1, body="Greet Éloïse Kervadec.", base_version=0)
    erase_person(actor=owner, id=person["id"], base_version=1)
    assert "Kervadec" not in str(api.ok("read_proposal", id=id))
    approve(actor=owner, id=id)
    assert (find_file(path), find_file("rules/thanks.md").body) == (None, "Greet [erased].")


def test_purging_a_version_empties_the_set_that_started_from_it(owner, owner_client, propose_set):
    proposal = propose_set()
    reword(actor=owner, id=proposal["id"], index=0, body="Mine", base_version=1)
    purge_version(actor=owner, path=SKILL, version=1)
    row = Proposal.objects.get()
    assert (row.status, row.text, row.rewordings) == ("rejected", {}, {})
    assert "purged the text" in owner_client.get(proposal["url"]).text
