import json

import pytest
from django.urls import reverse

from dossier.reading import find_file
from office.models import Event
from office.repeats.models import Sending


@pytest.mark.parametrize(
    ("folder", "title", "path"),
    [
        ("", "Tarifs d’été : 1/2 journée", "tarifs-d-ete-1-2-journee.md"),
        ("Idées cadeaux", "Привет", "Idees-cadeaux/privet.md"),
        ("", "Taken", "taken-2.md"),
        ("notes/Mine.md", "Prices", "notes/Mine.md"),
    ],
)
def test_a_new_page_is_named_by_its_title(owner_client, write, folder, title, path):
    write("taken.md")
    owner_client.post(reverse("admin:file_add"), {"title": title, "path": folder, "body": "Text"})
    assert (find_file(path).path, find_file(path).body) == (path, f"# {title}\n\nText")


def test_a_new_page_needs_a_title(owner_client):
    page = owner_client.post(reverse("admin:file_add"), {"path": "notes/", "body": "Text"}).text
    assert "Give the page a title." in page


def test_lines_front_matter_and_tasks_show_as_they_were_meant(owner_client):
    body = "---\nvalid_until: 2099-01-01\ntags: [a, <b>]\n---\nOne\nTwo\n\n- [x] Done\n- [ ] <input name=a>"
    html = owner_client.post(reverse("admin:file_preview"), {"path": "a.md", "body": body}).text
    assert "<dd>a, &lt;b&gt;</dd>" in html
    assert "One<br>" in html
    assert (html.count("<input"), html.count("disabled"), html.count("checked")) == (2, 2, 1)


def test_the_buttons_type_markdown_and_the_preview_follows_and_stores_nothing(open_page, owner, write):
    write("prices.md")
    page = open_page(owner)
    page.goto(reverse("admin:file_add"))
    page.get_by_label("Title").fill("Fair")
    page.on("dialog", lambda dialog: dialog.accept("prices"))
    text, events = page.locator("textarea[name=body]"), Event.objects.count()
    for button, typed, marked, tag in [
        ("Heading", "Wax", "## Wax", "h2"),
        ("Bold", "Wax ", "**Wax** ", "strong"),
        ("Bulleted list", "Wax\n", "- Wax\n", "li"),
        ("Link", "Wax", "[[prices|Wax]]", "a[href$='prices.md']"),
    ]:
        text.fill(typed)
        text.select_text()
        page.get_by_role("button", name=button, exact=True).click()
        assert text.input_value() == marked
        page.get_by_role("button", name="Preview").click()
        assert page.locator(f"article {tag}").inner_text() == "Wax"
        page.get_by_role("button", name="Edit").click()
    assert (Event.objects.count(), Sending.objects.count()) == (events, 0)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("status").wait_for()
    assert find_file("fair.md").body == "# Fair\n\n[[prices|Wax]]"


def test_a_colour_is_picked_and_the_other_stays_empty(open_page, owner):
    page = open_page(owner)
    page.goto(reverse("admin:brand"))
    page.get_by_label("Pick a colour").first.fill("#a4492a")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("status").wait_for()
    brand = json.loads(find_file("brand.json").body)
    assert brand == {"primary_color": "#a4492a"}
