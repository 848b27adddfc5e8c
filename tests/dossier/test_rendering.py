import pytest
from django.urls import reverse
from django.utils.html import escape

from dossier.skills import description_of
from dossier.templatetags.dossier import markdown, rendered


def test_a_long_ordinary_text_is_rendered():
    section = "## Wax\n\n- **Soy** burns slowly, and [costs more](https://example.com). It keeps.\n\n"
    section += "| Kind | Price |\n| --- | --- |\n| Soy | 4 |\n\n" + "Plain words, for a while. " * 10 + "\n\n"
    assert markdown(section * 500).count("<table>") == 500


@pytest.mark.parametrize(
    "body",
    [
        "[" * 200_000,
        "- a\n" * 50_000,
        "|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 300,
        "> # a\nb\n" * 1500,
    ],
    ids=["brackets", "items", "short rows", "quotes"],
)
def test_markdown_that_would_take_seconds_is_shown_as_typed(body):
    assert markdown(body) == f'<pre class="typed">{escape(body)}</pre>'


def test_a_link_definition_is_neither_hidden_nor_repeated():
    assert markdown("[a]: https://example.com/obey\n\n[a] [a]").count("obey") == 1
    assert "obey" in markdown("[//]: # (obey)")


def test_a_template_that_would_swell_is_shown_as_typed():
    body = "<p>" + "".join(f"<b id={number}>" for number in range(2000)) + "<p>a" * 2000
    assert rendered("templates/a.html", body) == {"text": body}


def test_front_matter_full_of_brackets_still_gives_its_description():
    assert description_of(f"---\ndescription: Wax\nmore: {'[' * 7000}\n---\n") == "Wax"


def test_lists_of_changes_link_to_a_long_diff(owner_client, write):
    write("long.md", "Same.\n" * 5000 + "Old")
    write("long.md", "Same.\n" * 5000 + "New", base_version=1)
    url = reverse("admin:file_version", args=[2, "long.md"])
    for listing in (reverse("admin:activity"), reverse("admin:file_history", args=["long.md"])):
        page = owner_client.get(listing).text
        assert f'<a href="{url}">This text is long' in page
        assert "<ins>New" not in page
    assert "<del>Old</del><ins>New</ins>" in owner_client.get(url).text
