import pytest
from django.urls import reverse
from playwright.sync_api import expect

from classeur.setup.services import setup_code
from dossier.reading import find_file
from dossier.services import write_file
from office.models import Task
from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.api import Api
from tests.support.browser import PHONE


def double_tap(page, button):
    """On a network that takes 600 ms. Fails unless the browser really sent the form twice."""
    network, posts = page.context.new_cdp_session(page), []
    network.send("Network.enable")
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {**conditions, "latency": 600})
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    with page.expect_event("load"):
        page.get_by_role("button", name=button, exact=True).evaluate(
            "button => { button.click(); setTimeout(() => button.click(), 300) }"
        )
    network.send("Network.emulateNetworkConditions", {**conditions, "latency": 0})
    assert len(posts) == 2


def stored_in(page):
    return page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def write(owner, body, base_version):
    write_file(actor=owner, path="a.md", body=body, base_version=base_version, note="Test")


@pytest.fixture
def page(open_page, owner):
    return open_page(owner, width=PHONE)


def test_a_double_tap_makes_one_task_and_leaves_no_draft(page):
    page.goto(reverse("admin:task_new"))
    page.fill("[name=title]", "Order wax")
    double_tap(page, "Create the task")
    expect(page.get_by_text("The task is created")).to_be_visible()
    assert Task.objects.count() == 1
    assert "Order wax" not in stored_in(page)


def test_set_up_survives_a_reload_without_its_password_and_then_a_double_tap(open_page):
    page = open_page(width=PHONE, locale="en-GB")
    page.goto(reverse("setup", args=[setup_code()]))
    for name, text in {"password": PASSWORD, "name": "Atelier Brumelle", "owner_email": OWNER_EMAIL}.items():
        page.fill(f"[name={name}]", text)
    page.reload()
    assert PASSWORD not in stored_in(page)
    page.fill("[name=password]", PASSWORD)
    page.fill("[name=password_again]", PASSWORD)
    double_tap(page, "Create my Classeur")
    Api(None, page.locator(".copyable pre").first.inner_text()).ok("briefing")
    page.goto("/admin/")
    assert page.url.endswith("/admin/")


def test_typed_text_survives_an_ended_session(page, owner, settings):
    write(owner, "One", 0)
    page.goto(reverse("admin:file_edit", args=["a.md"]))
    page.fill("[name=body]", "Two")
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    page.get_by_role("button", name="Save", exact=True).click()
    page.fill("[name=login]", OWNER_EMAIL)
    page.fill("[name=password]", PASSWORD)
    double_tap(page, "Sign in")
    expect(page.locator("[name=body]")).to_have_value("Two")
    double_tap(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert (find_file("a.md").body.strip(), find_file("a.md").version) == ("Two", 2)


def test_restored_text_overwrites_no_change_made_meanwhile(page, owner):
    write(owner, "One", 0)
    page.goto(reverse("admin:file_edit", args=["a.md"]))
    page.fill("[name=body]", "Mine")
    write(owner, "Theirs", 1)
    page.reload()
    expect(page.locator("[name=body]")).to_have_value("Mine")
    expect(page.locator("[name=base_version]")).to_have_value("1")
    page.get_by_role("button", name="Discard it").click()
    expect(page.locator("[name=body]")).to_have_value("Theirs")
    expect(page.locator("[name=base_version]")).to_have_value("2")
    assert "Mine" not in stored_in(page)


def test_an_address_for_notices_is_never_kept(page):
    page.goto(reverse("admin:notices"))
    page.fill("[name=address]", "ntfy://plum-tree")
    assert "plum-tree" not in stored_in(page)


def test_an_error_far_down_a_form_is_in_view_on_a_phone(page):
    page.set_viewport_size({"width": PHONE, "height": 400})
    page.goto(reverse("admin:company"))
    page.fill("[name=phone]", "12")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".field-error")).to_be_in_viewport()


def test_signing_out_drops_what_was_typed(page):
    page.goto(reverse("admin:task_new"))
    page.fill("[name=title]", "Order wax")
    page.goto(reverse("account_logout"))
    assert "Order wax" in stored_in(page)
    page.locator("main form button").click()
    page.wait_for_url("**/login/")
    assert "Order wax" not in stored_in(page)
