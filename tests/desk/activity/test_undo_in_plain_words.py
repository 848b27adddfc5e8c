import json
import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from dossier.reading import find_file
from office.activity import grouped_events


def read_at_first_sight(page):
    return " ".join(strip_tags(re.sub(r'(?s)<details class="source">.*?</details>', "", page.text)).split())


@pytest.mark.parametrize("others", [0, 3])
def test_files_are_named_by_their_titles_and_json_is_shown_by_field(owner, owner_client, write, others):
    write(owner, "brand.json", json.dumps({"primary_color": "#112233"}))
    with grouped_events() as group:
        write(owner, "brand.json", json.dumps({"primary_color": "#445566"}))
        write(owner, "notes/n1.md", "# The autumn fair\n\n**Stand** 4")
        for number in range(others):
            write(owner, f"other-{number}.md", "Text")

    text = read_at_first_sight(owner_client.get(reverse("admin:undo_group", args=[group])))

    assert [each for each in ("Your brand", "Main colour", "“The autumn fair”") if each not in text] == []
    assert [each for each in ("primary_color", "**") if each in text] == []


def test_a_file_that_is_left_is_named_so_too(owner, owner_client, write):
    event = write(owner, "notes/n1.md", "# The autumn fair")
    write(owner, "notes/n1.md", find_file("notes/n1.md").body + "\n\nStand 4")

    text = read_at_first_sight(owner_client.get(reverse("admin:undo", args=[event.id])))

    assert "Left as it is description The file “The autumn fair”" in text


def test_a_very_long_file_shows_the_change_in_its_source(owner, owner_client, write):
    journal = "A quiet day at the workshop, with nothing to tell\n" * 1100
    write(owner, "journal.md", journal)
    event = write(owner, "journal.md", f"**Snow**\n{journal}")

    assert "**Snow**" in read_at_first_sight(owner_client.get(reverse("admin:undo", args=[event.id])))
