import re

import pytest
from django.urls import reverse

from dossier.reading import find_file, get_row
from dossier.services import write_file
from dossier.templatetags.dossier import markdown


def url(name, *args):
    return reverse(f"admin:{name}", args=args)


def test_the_owner_creates_and_edits_an_essential_file_directly(owner_client, owner):
    owner_client.post(url("file_add"), {"path": "rules/tone.md", "body": "Warm\r\n", "note": "First"})
    owner_client.post(url("file_edit", "rules/tone.md"), {"body": "Kind\r\n", "base_version": 1})
    versions = get_row("rules/tone.md").history.order_by("version")
    assert [(row.body, row.history_user) for row in versions] == [("Warm\n", owner), ("Kind\n", owner)]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("a.txt", "My words", "ends in .md"),
        ("sites/a/b.md", "My words", "deployed"),
        ("a.json", "My words", "not valid JSON"),
        ("company.json", "{}", "already a file"),
        ("a.md", "My words " * 23_000, "200000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_the_same_rules_hold_and_a_refused_form_keeps_what_was_typed(owner_client, path, body, cause):
    before = find_file(path)
    page = owner_client.post(url("file_add"), {"path": path, "body": body}).text
    assert cause in page
    assert body in page
    assert find_file(path) == before


def test_a_stale_form_is_refused_until_the_owner_has_seen_the_change(owner_client, write):
    write("a.md", "First")
    write("a.md", "Theirs", 1)
    mine = {"body": "Mine", "base_version": 1}
    page = owner_client.post(url("file_edit", "a.md"), mine).text
    assert "<ins>Theirs</ins>" in page
    assert "Mine</textarea>" in page
    assert find_file("a.md").body == "Theirs"
    owner_client.post(url("file_edit", "a.md"), {**mine, "replace_version": 2})
    assert find_file("a.md").body == "Mine"


def test_an_unchanged_save_makes_no_version(open_page, owner):
    write_file(actor=owner, path="a.md", body="\n\n  One <b>\rtwo &amp;  \n\n", base_version=0, note="Test")
    page = open_page(owner)
    page.goto(url("file_edit", "a.md"))
    page.get_by_role("button", name="Save").click()
    assert page.get_by_role("status").inner_text() == "Nothing had changed."
    assert find_file("a.md").version == 1


def test_moving_deleting_and_restoring_make_versions(owner_client, write):
    write("a.md", "Kept")
    owner_client.post(url("file_move", "a.md"), {"to": "b.md", "base_version": 1})
    owner_client.post(url("file_delete", "b.md"), {"base_version": 7})
    assert find_file("b.md").version == 1
    owner_client.post(url("file_delete", "b.md"), {"base_version": 1, "note": "Not needed"})
    assert "b.md" in owner_client.get(url("deleted_files")).text
    assert "Not needed" in owner_client.get(url("file_history", "b.md")).text
    owner_client.post(url("file_restore", 1, "b.md"), {"base_version": 0})
    assert (find_file("b.md").version, find_file("b.md").body) == (3, "Kept")


def test_a_stale_restore_changes_nothing(owner_client, write):
    for version in range(3):
        write("a.md", f"Text {version}", version)
    page = owner_client.post(url("file_restore", 1, "a.md"), {"base_version": 2}, follow=True).text
    assert "now at version 3" in page
    assert find_file("a.md").version == 3


@pytest.mark.parametrize("page", ["file_delete", "file_move"])
def test_company_json_stays_where_it_is(owner_client, page):
    response = owner_client.post(url(page, "company.json"), {"base_version": 1, "to": "other.json"})
    assert "not moved or deleted" in response.text
    assert find_file("company.json")


def test_a_folder_shows_its_own_files_and_folders(owner_client, write):
    write("notes/near.md", "lavender")
    write("notes/deep/far.md")
    page = owner_client.get(url("folder", "notes")).text
    assert ("near.md" in page, "deep" in page, "far.md" in page) == (True, True, False)
    assert "notes/near.md" in owner_client.get(url("dossier_search"), {"q": "lavenders"}).text


def test_rendered_markdown_runs_and_loads_nothing(owner_client, write):
    write(
        "a.md", '**Bold** <b x-init="alert(1)">b</b> ![a](https://example.com/a.png) [j](javascript:alert(1))'
    )
    article = owner_client.get(url("file", "a.md")).text.partition("<article")[2].partition("</article>")[0]
    assert "<strong>Bold</strong>" in article
    assert not any(markup in article for markup in ("<b ", "<img", 'href="javascript'))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("See ![the oven](https://example.com/a.png)!", "See [the oven → https://example.com/a.png]!"),
        ("![](https://example.com/a.png)", "[Image → https://example.com/a.png]"),
        ("[![a <b>](https://example.com/a.png)](https://example.com)", "[a &lt;b&gt; → https://example.com]"),
        (r"Hurry\![now](https://example.com)", "Hurry![now → https://example.com]"),
    ],
)
def test_an_image_shows_as_one_link_with_no_stray_mark(db, typed, shown):
    html = re.sub(r'<a href="(.*?)".*?>(.*?)</a>', r"[\2 → \1]", markdown(typed))

    assert f"<p>{shown}</p>" in html


@pytest.mark.parametrize(
    ("title", "body", "where"),
    [
        ("Fair", "Stand 4\nAsk zoe.roux@atelier-roux.fr", "on line 2"),
        ("Fair", "# Fair\nAsk zoe.roux@atelier-roux.fr", "on line 2"),
        ("Fair", "---\nby: zoe.roux@atelier-roux.fr\n---\nStand 4", "on line 2"),
        ("Fair", "---\nby: us\n---\nAsk zoe.roux@atelier-roux.fr", "on line 4"),
        ("Ask zoe.roux@atelier-roux.fr", "Stand 4", "in “Title”, line 1"),
    ],
)
def test_a_refused_new_page_counts_its_lines_as_they_were_typed(owner_client, title, body, where):
    page = owner_client.post(url("file_add"), {"title": title, "body": body, "path": "fair.md"})

    assert f"(an e-mail address {where})" in page.text
