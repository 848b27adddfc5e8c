import re

import pytest
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from desk.leaks.by_value import purge_value
from dossier.links.queries import broken_links
from dossier.links.showing import Reader
from dossier.templatetags.dossier import markdown
from tests.support import stored_text

PRICES = "/admin/dossier/file/sales/prices.md"


def addresses(text, reader=None):
    return re.findall(r'<a href="([^"#]*)', markdown(text, "notes/page.md", reader))


def broken():
    return list(broken_links().filter(source__key__startswith="notes/").values_list("typed", flat=True))


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("[a](#lété--prix)", ""),
        ("[[#L’été : prix]]", ""),
        ("[a](../sales/prices.md#L%E2%80%99%C3%A9t%C3%A9%20:%20prix)", PRICES),
        ("[a](<../sales/prices.md#l'ete prix>)", PRICES),
        ("[[prices#Tarifs#L’été : prix|a]]", PRICES),
        (f"{settings.CLASSEUR_URL}{PRICES}#h_leteprix", PRICES),
    ],
)
def test_a_link_to_a_heading_leads_to_it_as_each_tool_writes_it(write, link, page):
    write("sales/prices.md")
    html = markdown(f"{link}\n\n## L’été : *prix*\n\n## L’été : prix", "notes/page.md")
    assert re.findall(r'href="([^"]*)', html) == [f"{page}#h_leteprix"]
    assert re.findall(r'<h2 id="([^"]*)', html) == ["h_leteprix", "h_leteprix1"]


def test_another_site_keeps_its_own_anchors():
    assert 'href="https://example.com/a#Part-2"' in markdown("[a](https://example.com/a#Part-2)", "a.md")


@pytest.mark.parametrize(
    "link",
    [
        "[a](../sales/prices.md)",
        "[a](sales/prices.md)",
        "[a](/Sales/Prices.md#summer)",
        "[a](sales/prices)",
        "[[prices]]",
        "[[sales/prices|our prices]]",
        "![[Prices.md#Summer]]",
        "[[Tarifs d’été]]",
        f"[a]({PRICES})",
        f"[a]({settings.CLASSEUR_URL}{PRICES})",
        f"See {settings.CLASSEUR_URL}{PRICES}.",
        f"<{settings.CLASSEUR_URL}{PRICES}>",
    ],
)
def test_a_link_works_as_people_write_it_and_before_its_file_exists(api, write, link):
    write("notes/page.md", link)
    assert (addresses(link), len(broken())) == ([], 1)
    write("sales/prices.md", "# Tarifs d’été\n\nAlso [[prices]].")
    assert (addresses(link), broken()) == ([PRICES], [])
    assert api.ok("read", path="sales/prices.md")["linked_from"] == ["notes/page.md"]


def test_other_links_are_neither_lost_nor_listed(write):
    text = (
        "https://example.com/a_b_(c), [b](www.example.com) [c](/admin/tasks/) [d](notes/) `[[e]]` ![f](f.png)"
    )
    write("notes/page.md", text + f" https://example.com{PRICES} [nul](a%00b.png)")
    expected = ["https://example.com/a_b_(c)", "https://www.example.com", "/admin/tasks/"]
    assert (addresses(text), broken()) == ([*expected, "/admin/dossier/folder/notes/"], [])


def test_the_nearest_file_wins_for_as_long_as_it_exists(api, write):
    write("prices.md")
    write("notes/page.md", "[a](prices.md) [b](a%00b)")
    write("notes/prices.md")
    assert api.ok("read", path="prices.md")["linked_from"] == []
    api.ok("delete_file", path="notes/prices.md", base_version=1, note="Test")
    assert api.ok("read", path="prices.md")["linked_from"] == ["notes/page.md"]


def test_links_follow_a_title_and_an_edit(write):
    write("a.md", "# Wax")
    write("notes/page.md", "[[Wax]] [[Wicks]]")
    write("a.md", "# Wicks", 1)
    assert broken() == ["Wax"]
    write("notes/page.md", "None", 1)
    assert broken() == []


def test_a_deletion_warns_and_its_links_are_listed_until_it_is_undone(api, write, owner_client, undo_last):
    write("a.md")
    write("notes/page.md", "[[a]]")
    for page in ("file", "file_delete"):
        assert "notes/page.md" in owner_client.get(reverse(f"admin:{page}", args=["a.md"])).text
    [warning] = api.ok("delete_file", path="a.md", base_version=1, note="Test")["warnings"]
    assert (warning["code"], "notes/page.md" in warning["message"]) == ("linked_from", True)
    assert "notes/page.md" in owner_client.get(reverse("admin:broken_links")).text
    undo_last()
    assert broken() == []


def test_a_file_that_the_reader_may_not_see_looks_like_a_missing_one(write):
    class Guest(Reader):
        def file_urls(self, paths):
            return {path: f"/shared/{path}" for path in paths if path == "open.md"}

    text = "[[open]] [[Dismissals]]"
    write("open.md")
    without_it = markdown(text, "a.md", Guest())
    write("private/plan.md", "# Dismissals")
    assert markdown(text, "a.md", Guest()) == without_it
    assert addresses(text, Guest()) == ["/shared/open.md"]
    assert "href" not in markdown(text)


def test_a_read_asks_about_links_once_and_by_an_index(api, write):
    write("a.md")
    with CaptureQueriesContext(connection) as queries:
        api.ok("read", path="a.md")
    [sql] = [query["sql"] for query in queries if re.search("pagelink|forward", query["sql"])]
    if connection.vendor == "sqlite":
        assert "link_by_target" in str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())


@pytest.mark.django_db(transaction=True)
def test_a_purged_name_leaves_no_link_or_forward(owner, write, move):
    write("tilleul4747.md")
    write("notes/page.md", "[[tilleul4747]]")
    move("tilleul4747.md", "b.md")
    assert purge_value(actor=owner, value="tilleul4747").left == []
    assert "tilleul4747" not in stored_text()
