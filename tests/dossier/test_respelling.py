import random

import pytest

from dossier.paths import has_allowed_ending, is_well_formed
from dossier.respelling import free_path, respelled_name, respelled_path


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("notes/as_it--was.v2.md", "notes/as_it--was.v2.md"),
        ("Équipe & rôles/Tarifs d’été (2026).md", "Equipe-roles/Tarifs-d-ete-2026.md"),
        ("Re\u0301union.TXT", "Reunion.md"),
        ("Цены/予約.md", "Tseny/YuYue.md"),
        ("☕/☕ Menu", "coffee/Menu.md"),
        ("old.md/Et après... ?.md", "old-md/Et-apres.md"),
        ("../???", "page.md"),
    ],
)
def test_words_become_a_path(typed, path):
    assert respelled_path(typed) == path


def test_a_slash_in_a_title_makes_no_folder():
    assert respelled_name("Saison 2025/2026") == "Saison-2025-2026"


def test_any_words_give_a_valid_path_that_then_stays():
    pieces = [*"./-_ é語\0\ud800🙂", "..", ".md", ".json", ".html", "templates/", "long" * 20]
    chance = random.Random(1)
    for _ in range(3000):
        path = respelled_path("".join(chance.choices(pieces, k=chance.randrange(14))))
        for spelling in (path, free_path(path, path.__eq__)):
            assert is_well_formed(spelling)
            assert has_allowed_ending(spelling)
        assert respelled_path(path) == path


def test_a_taken_path_is_numbered():
    assert free_path("a.md", {"a.md", "a-2.md"}.__contains__) == "a-3.md"
