import json

import pytest

from dossier.search import outline, results
from dossier.storage import Authorship, Content, row_for, store

EXPIRED = "---\nvalid_until: 2020-01-01\n---\n"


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
        ("予約", "陶芸教室の予約について"),
        ("陶芸教室はいつですか", "陶芸教室の予約について"),
        ("茶", "我们卖绿茶和咖啡"),
        ("wifi", "店内のWiFiは無料"),
        ("ガス", "ガス窯"),
        ("예약", "예약을 받습니다"),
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


def test_a_word_without_spaces_is_not_its_characters_in_any_order(write, found):
    write("kyoto.md", "京都の店、ｶﾞｽ窯")
    write("tokyo.md", "東京の都心の店")
    assert found("京都") == found("ガス") == ["kyoto.md"]
    assert found("「東京の都心」") == ["tokyo.md"]


def test_the_longest_file_of_different_words_is_indexed_whole(write, found):
    text = "".join(chr(0x4E00 + number * (1 + number // 20_000) % 20_011) for number in range(199_990))
    write("long.md", text + "ラベンダー")
    assert found("ラベンダー") == ["long.md"]


def test_a_file_about_most_of_the_words_beats_a_long_one_that_mentions_them_all(write, found):
    write("long.md", ("Filler. " * 500).join(["We deliver.", "Candles.", "Abroad."]))
    write("short.md", "# Delivering candles\nWe deliver candles on Mondays.")
    write("one.md", "Filler. " * 100 + "Abroad.")
    assert found("Do we deliver candles abroad?") == ["short.md", "long.md", "one.md"]


def test_an_acronym_is_not_taken_for_a_small_word(write, found):
    write("travel.md", "Our travel policy")
    write("tools.md", "Our AI policy")
    assert found("AI policy") == ["tools.md", "travel.md"]


def test_words_that_come_together_beat_the_same_words_apart(write, found):
    write("apart.md", "Gift. " + "Filler. " * 100 + "Card.")
    write("together.md", "Filler. " * 100 + "Gift card.")
    assert found("gift card") == ["together.md", "apart.md"]


@pytest.mark.parametrize(("path", "start"), [("skills/get-help/references/a.md", ""), ("a.md", EXPIRED)])
def test_help_and_expired_files_come_last_unless_clearly_meant(write, found, path, start):
    write(path, f"{start}# Refund vouchers\nA refund, a refund: vouchers for each refund.")
    write("ours.md", "Filler. " * 300 + "Ask for a refund.")
    assert found("refund") == ["ours.md", path]
    assert found("refund vouchers") == [path, "ours.md"]


def test_few_or_weak_matches_bring_the_outline(api, write):
    for name in "abc":
        write(f"notes/{name}.md", f"# Wax {name}")
    assert "outline" not in api.ok("read", search="wax")
    for query in ("tallow", "sales", "wax melting temperature", ""):
        assert {"path": "notes/b.md", "title": "Wax b"} in api.ok("read", search=query)["outline"]


def test_an_outline_that_cannot_hold_all_keeps_each_folder_and_the_likely_titles(api, write, monkeypatch):
    monkeypatch.setattr(outline, "LENGTH", 700)
    for number in range(12):
        write(f"a/n{number}.md", "# Été à l’atelier")
    write("a/z.md", "# Refundability")
    write("z/z.md", "# Far away")
    lines = api.ok("read", search="refuse")["outline"]
    assert 600 < len(json.dumps(lines)) <= 700
    assert {"a/z.md", "z/z.md"} <= {line["path"] for line in lines}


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


def test_an_old_best_match_stays_first_however_many_newer_files_have_the_word(owner, write, found):
    write("old.md", "Wax, and more wax.")
    for number in range(520):
        path = f"n{number}.md"
        store(row_for(path), Content.of(path, "A word on wax."), Authorship(owner, "Test"))
    assert found("wax")[0] == found('"wax"')[0] == "old.md"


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
