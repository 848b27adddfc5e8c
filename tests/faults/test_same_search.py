import pytest

from tests.support.server import POSTGRESQL, Installation

pytestmark = pytest.mark.skipif(not POSTGRESQL, reason="Needs DATABASE_URL")

FILES = {
    "notes/ete.md": "Les réservations d’été ouvrent en mai. Le cœur de l’atelier reste fermé.",
    "notes/chevaux.md": "Un cheval, des chevaux ; nous réservons les œuvres aux adhérents.",
    "notes/running.md": "She runs the workshops and is running late. The Straße is closed.",
    "notes/codes.md": "Invoice 2026-0042, 1e5, 3.14, v1.2.3, 0x1f, snake_case, a/b, <b>bold</b>, ½, x².",
    "notes/scripts.md": "Москва, Αθήνα, 東京の店, مرحبا, ﬁnance, İstanbul.",
    "notes/long.md": "filler words here " * 9000 + "the last heron sleeps",
    "notes/long-word.md": "z" * 3000 + " egret",
    "notes/prices.json": '{"vase": 42, "the": "and or not near"}',
    **{f"many/note-{number}.md": f"Kiln firing number {number}" for number in range(45)},
}
QUERIES = [
    *("réservation", "RESERVER", "ete", "coeur", "œuvre", "chevaux", "run", "workshop closed", "strasse"),
    *("2026-0042", "0042", "1e5", "3.14", "v1.2.3", "0x1f", "snake_case", "bold", "x2", "42"),
    *("москва", "αθηνα", "東京の店", "مرحبا", "finance", "istanbul", "egret", "z" * 3000),
    *('"last heron sleeps"', '"heron last"', '"cœur de l’atelier" mai', "kiln", "kiln heron", "notes/long"),
    *("and OR not NEAR", "the", "a & !b | c:*", "100%_", "'", "?!", "How do I approve a proposal?"),
]


def matches(api, query):
    found, cursor = [], None
    for _ in range(20):
        page = api.ok("read", search=query, cursor=cursor or "")
        found += [(result["path"], result["snippet"], result["offset"]) for result in page["results"]]
        if not (cursor := page["next_cursor"]):
            return found
    raise AssertionError("The pages never end.")


def test_search_gives_the_same_matches_in_the_same_order_on_both_databases(api, tmp_path):
    sqlite = Installation(tmp_path, postgresql=None)
    try:
        token = sqlite.set_up()
        both = [api, sqlite.serve("--workers", "1").api(token)]
        for agent in both:
            for path, body in FILES.items():
                agent.ok("write", path=path, body=body, base_version=0, note="Sample")
            agent.ok("delete_file", path="many/note-0.md", base_version=1, note="Gone")
            agent.ok("write", path="many/note-1.md", body="Glaze", base_version=1, note="Changed")
        on_postgresql, on_sqlite = ({query: matches(agent, query) for query in QUERIES} for agent in both)
    finally:
        sqlite.close()
    assert on_postgresql == on_sqlite
    assert len(on_sqlite["kiln"]) == 43
