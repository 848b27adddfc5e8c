import pytest

from dossier.search import index, results


@pytest.fixture
def found(api):
    return lambda query: [result["path"] for result in api.ok("read", search=query)["results"]]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("reservation", "Réservations"),
        ("soeur", "sœur"),
        ("SŒURS", "soeur"),
        ("reserve", "réservées"),
        ("cheval", "chevaux"),
        ("booking", "booked"),
        ("l'offre", "Nos offres"),
        ("rendez-vous", "Un rendez-vous"),
        ("café", "cafe\u0301"),
        ("thé", "Du thé vert"),
        ("1e5x", "Lot 1e5x"),
        ("москва", "Москва"),
    ],
)
def test_search_ignores_case_accents_and_word_forms(api, write, query, text):
    write("n.md", "Filler line.\n" * 40 + text)
    (result,) = api.ok("read", search=query)["results"]
    assert text in result["snippet"]
    assert text in api.ok("read", path="n.md", offset=result["offset"])["body"][:200]


@pytest.mark.parametrize(
    "query", ['"', '""', "*", "-", "", "a:b", "NEAR(", "x OR", "%", "\\", "'; --", "\x00", "a&!b"]
)
def test_nothing_but_quotes_is_syntax(found, query):
    assert found(query) == []


def test_files_with_every_word_come_first_then_those_with_some(write, found):
    write("candles.md", "# Candles\n" + "candles " * 20)
    write("long.md", "Filler. " * 300 + "We deliver candles.")
    write("other.md", "Nothing to see")
    assert found("How do we deliver the candles?") == ["long.md", "candles.md"]


def test_a_word_in_the_path_or_title_outranks_a_mention(write, found):
    write("mention.md", "See also the pricing, some day, if there is time for it.")
    write("skills/pricing/SKILL.md", "How much to ask for a candle, and when to ask for more.")
    assert found("pricing") == ["skills/pricing/SKILL.md", "mention.md"]


@pytest.mark.parametrize("query", ['"cire d\'abeille"', "« Cire d’abeille » bougie"])
def test_quotes_ask_for_a_phrase_even_deep_in_a_long_file(write, found, query):
    write("yes.md", "cire abeille d " * 9000 + "La cire d’abeille.")
    write("no.md", "Une abeille d’ici fait la cire, et la bougie.")
    assert found(query) == ["yes.md"]


def test_search_follows_the_current_text(api, write, found):
    write("a.md", "lavender")
    write("a.md", "rosemary", 1)
    api.ok("move_file", path="a.md", to="garden.md", base_version=2, note="Test")
    assert (found("lavender"), found("rosemary"), found("gardens")) == ([], ["garden.md"], ["garden.md"])
    api.ok("delete_file", path="garden.md", base_version=1, note="Test")
    assert found("rosemary") == []


def test_an_old_file_about_a_common_word_is_still_first(write, found, monkeypatch):
    monkeypatch.setattr(index, "MOST_RANKED", 5)
    write("old.md", "# Wax\nAll about it.")
    for number in range(8):
        write(f"n{number}.md", "A passing word on wax.")
    assert found("wax")[0] == "old.md"


def test_paging_gives_every_match_once_while_others_write(api, write, monkeypatch):
    monkeypatch.setattr(results, "MOST_BY_RANK", 40)
    paths = [write(f"n{n}.md", "wax " * (n % 7 + 1) + "wick" * (n % 5 > 1))["path"] for n in range(110)]
    seen, cursor = [], ""
    while cursor is not None:
        page = api.ok("read", search="wax wick", cursor=cursor)
        seen += [result["path"] for result in page["results"]]
        cursor = page["next_cursor"]
        write(f"new{len(seen)}.md", "wax wick")
    assert sorted(path for path in seen if path in paths) == sorted(paths)
    assert len(seen) == len(set(seen))
