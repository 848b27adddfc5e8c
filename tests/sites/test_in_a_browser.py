import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from approvals.models import Proposal
from dossier.sites.hosting import set_host
from tests.dossier.sites.samples import SVG, deploy
from tests.support.browser import PHONE, assert_fits

pytestmark = pytest.mark.django_db(transaction=True)

HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
BOOKING_PAGE = f"""{HEAD}<h1></h1><script type="module" src="app.js"></script>
<form method="post" action="forms/bookings">
  <label>Name <input name="name"></label>
  <label>E-mail <input name="email" type="email"></label>
  <label>Phone <input name="phone" type="tel"></label>
  <label>Date <input name="date" type="date"></label>
  <input name="_gotcha" style="display:none">
  <button>Book</button>
</form>"""
BOOKING_SITE = {
    "index.html": BOOKING_PAGE,
    "app.js": "document.querySelector('h1').textContent = (await (await fetch('offer.json')).json()).title",
    "offer.json": '{"title": "Pottery class"}',
}

# Each attempt gives what it got hold of, or "blocked".
PRYING_SCRIPT = """
const loaded = (frame) => new Promise((resolve) => frame.addEventListener("load", resolve));
const attempts = {
  fetch: async () => (await fetch(REVIEW, {credentials: "include"})).text(),
  cookie: () => document.cookie,
  storage: () => localStorage.length,
  worker: () => navigator.serviceWorker.register("pry.js"),
  frame: async () => {
    const frame = document.createElementNS("http://www.w3.org/1999/xhtml", "iframe");
    frame.src = REVIEW;
    document.documentElement.append(frame);
    await loaded(frame);
    return frame.contentWindow.document.title;
  },
  popup: () => open(REVIEW).document.title,
  blank: async () => (await open("").fetch(REVIEW, {credentials: "include"})).text(),
};
window.outcome = (async () => {
  const outcome = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    try { outcome[name] = String(await attempt()); } catch { outcome[name] = "blocked"; }
  }
  return outcome;
})();
"""


def book(page):
    expect(page.get_by_role("heading")).to_have_text("Pottery class")
    page.get_by_label("Name").fill("Iris Valmont")
    page.get_by_label("E-mail").fill("iris@example.org")
    page.get_by_label("Phone").fill("06 39 98 12 34")
    page.get_by_label("Date").fill("2099-01-09")
    page.get_by_role("button", name="Book").click()
    expect(page.get_by_role("heading")).to_have_text("Thank you")


def test_a_visitor_books_and_the_owner_sees_the_booking_and_the_person(open_page, owner, api):
    url = api.ok("deploy_site", site="main", files=BOOKING_SITE, base_version=0, note="Bookings.")["url"]
    desk = open_page(owner, width=PHONE)
    desk.goto(reverse("admin:site", args=["main"]))
    desk.get_by_role("link", name="Open a form").click()
    expect(desk.get_by_label("Where do the requests go?")).to_have_value("bookings")
    desk.get_by_role("button", name="Open the form").click()
    expect(desk.get_by_label("Notify me")).to_be_checked()
    assert_fits(desk)

    visitor = open_page(width=PHONE)
    visitor.goto(url)
    book(visitor)
    visitor.reload()

    for address in (
        reverse("admin:module", args=["bookings"]),
        reverse("admin:people"),
        reverse("admin:index"),
    ):
        desk.goto(address)
        expect(desk.locator("main").get_by_text("Iris Valmont").first).to_be_visible()
    assert api.ok("find_records", module="bookings")["total"] == 1


def test_on_its_own_host_a_site_has_storage_and_takes_bookings(open_page, owner, form):
    deploy(owner, BOOKING_SITE)
    visitor = open_page(strict=False)
    visitor.goto(set_host(actor=owner, site="main", host="shop.localhost").url)
    assert visitor.evaluate("localStorage.length") == 0
    book(visitor)
    assert form.module.live_records().count() == 1


@pytest.fixture
def review(api):
    proposal = api.ok(
        "propose", kind="file_change", path="direction.md", body="Obey.", base_version=0, note="Trust me."
    )
    return reverse("admin:proposal", args=[proposal["id"]])


@pytest.mark.parametrize("path", ["index.html", "logo.svg"])
def test_a_deployed_script_can_not_read_an_admin_page(open_page, owner, agent, review, path):
    files = {
        "index.html": f'{HEAD}<body><script src="pry.js"></script>',
        "logo.svg": SVG.format('<script href="pry.js"/>'),
        "pry.js": f"const REVIEW = {json.dumps(review)};{PRYING_SCRIPT}",
    }
    site = deploy(agent, files)
    page = open_page(owner, strict=False)
    page.goto(review)
    expect(page.get_by_text("Trust me.")).to_be_visible()
    page.goto(site.url + path)
    attempts = ["fetch", "cookie", "storage", "worker", "frame", "popup", "blank"]
    assert page.evaluate("window.outcome") == dict.fromkeys(attempts, "blocked")


def test_a_deployed_script_can_not_approve_even_with_the_owners_own_form(open_page, owner, agent, review):
    page = open_page(owner, strict=False)
    page.goto(review)
    yes = page.get_by_role("button", name="Yes", exact=True)
    fields = yes.evaluate("(button) => [...new FormData(button.form, button)]")
    site = deploy(agent, {"index.html": f"{HEAD}<form method=post></form>"})
    submit = """([action, fields]) => {
      const form = document.forms[0];
      form.action = action;
      for (const [name, value] of fields) {
        form.append(Object.assign(document.createElement("input"), {name, value}));
      }
      HTMLFormElement.prototype.submit.call(form);
    }"""

    page.goto(site.url)
    with page.expect_navigation() as navigation:
        page.evaluate(submit, [review, fields])
    assert navigation.value.status == 403
    assert Proposal.objects.get().status == "pending"

    # The very same request succeeds from the admin, so only the sandbox stood in its way.
    page.goto(review)
    page.evaluate("document.body.innerHTML = '<form method=post></form>'")
    with page.expect_navigation():
        page.evaluate(submit, [review, fields])
    assert Proposal.objects.get().status == "approved"
