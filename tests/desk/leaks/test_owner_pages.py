import pytest
from django.urls import reverse

from dossier.reading import find_file
from tests.support import KEY, stored_text
from tests.support.browser import assert_fits

pytestmark = pytest.mark.django_db(transaction=True)


def test_on_a_phone_the_owner_vouches_for_a_key_thinks_again_and_purges_it(api, owner, open_page):
    api.ok("write", path="notes.md", body="Start", base_version=0, note="Test")
    page = open_page(owner, width=390)
    page.goto(reverse("admin:file_edit", args=["notes.md"]))
    page.locator("textarea[name=body]").fill(f"Use {KEY}")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("is not a secret").check()
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**" + reverse("admin:file", args=["notes.md"]))
    assert KEY in find_file("notes.md").body
    api.ok("write", path="notes.md", body="Use the vault", base_version=2, note="Clean")

    page.goto(reverse("admin:guard"))
    page.get_by_label("E-mail address or phone number").fill("01 99 00 12 34")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_text("Files may now mention this contact.").wait_for()
    assert_fits(page)
    page.get_by_role("button", name="Refuse it again").click()
    page.get_by_role("link", name="Scan the whole dossier").click()
    page.get_by_role("link", name="Purge…").wait_for()
    page.get_by_role("link", name="Purge…").click()
    page.get_by_label("I understand").check()
    assert_fits(page)
    page.get_by_role("button", name="Purge for good").click()
    page.get_by_text("change it too").wait_for()
    assert KEY not in stored_text()
