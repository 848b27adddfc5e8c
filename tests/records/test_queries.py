import pytest

ROWS = [
    {"n": "a", "amount": 9, "date": "2027-03-31", "status": "paid", "tags": ["Été"], "to": {"city": "Lyon"}},
    {"n": "b", "amount": "10.10", "date": "2027-03-31T22:30:00Z", "status": "due", "zip": "01400"},
    {"n": "c", "amount": 0.2, "date": "2027-03-31T23:30", "status": "paid", "ok": True, "a.b": 1},
    {"n": "d", "amount": "unknown", "date": "2027-02-30", "ok": 1, "what": "Sœur réservée"},
    {"n": "e", "amount": None, "x__gt": 1, "it's": '"; --'},
    {"n": "f", "amount": "1 200,50 €", "date": "2027-01-01", "status": "paid"},
]


@pytest.fixture
def names(api, fill):
    fill(ROWS)
    return lambda **query: "".join(
        record["data"]["n"] for record in api.ok("find_records", module="payments", **query)["records"]
    )


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"status": "paid"}, "fca"),
        ({"status": {"ne": "paid"}}, "edb"),
        ({"status": None}, "ed"),
        ({"amount": {"gt": 9}}, "fb"),
        ({"amount": {"gte": 0.2, "lt": 10}}, "ca"),
        ({"amount": {"lte": "9"}}, "ca"),
        ({"amount": 10.1}, "b"),
        ({"amount": "9"}, ""),
        ({"amount": {"in": [10.1, "unknown", None]}}, "edb"),
        ({"zip": 1400}, ""),
        ({"ok": True}, "c"),
        ({"ok": 1}, "d"),
        ({"date": "2027-03-31"}, "ca"),
        ({"date": {"lte": "2027-03-31"}}, "fca"),
        ({"date": {"gt": "2027-03-31"}}, "b"),
        ({"date": {"gt": "2027-03-31T21:00:00Z"}}, "cb"),
        ({"date": "2027-04-01T00:30"}, "b"),
        ({"what": {"contains": "SOEUR"}}, "d"),
        ({"tags": {"contains": "ete"}}, "a"),
        ({"to.city": "Lyon", "tags.0": "Été"}, "a"),
        ({"a.b": 1}, "c"),
        ({"x__gt": 1, "it's": '"; --'}, "e"),
        ({"amount__gt": 1}, ""),
    ],
)
def test_filters_are_right_on_mixed_data(names, where, found):
    assert names(where=where) == found


@pytest.mark.parametrize(
    "condition", [{"like": "a"}, {}, {"in": "a"}, {"gt": None}, {"gt": [1]}, {"gt": float("nan")}]
)
def test_a_filter_that_makes_no_sense_is_refused(api, names, condition):
    refusal = api.refused("invalid_arguments", "find_records", module="payments", where={"n": condition})
    assert list(refusal["fields"]) == ["where"]


@pytest.mark.parametrize(
    ("order", "found"),
    [
        ("amount", "cabfde"),
        ("-amount", "fbacde"),
        ("date", "facbde"),
        ("created_at", "abcdef"),
        ("?", "fedcba"),
    ],
)
def test_order_reads_numbers_and_dates_and_puts_the_rest_last(names, order, found):
    assert names(order=order) == found


def test_search_covers_values_keys_and_for_some_the_person(api, make_api, names, add, make_person):
    person = str(make_person("Léa Varenne").id)
    add({"n": "g"}, key="INV-7", person=person)

    assert [names(search=text) for text in ("reservee soeur", "lyon", "inv-7", "status")] == [
        "d",
        "a",
        "g",
        "",
    ]
    assert names(search="varenne") == names(person=person) == names(key="INV-7") == "g"
    assert names(person="nobody") == ""
    blind = make_api("Blind", scopes=["records"])
    assert blind.ok("find_records", module="payments", search="varenne")["total"] == 0


@pytest.mark.parametrize("order", ["", "amount"])
def test_pages_give_every_row_once(api, names, add, order):
    seen, cursor = [], ""
    while cursor is not None:
        page = api.ok("find_records", module="payments", limit=2, order=order, cursor=cursor)
        seen += [record["data"]["n"] for record in page["records"]]
        cursor = page["next_cursor"]
        if not order:
            add({"n": "new"})
    assert sorted(seen) == list("abcdef")


def test_an_unknown_module_is_answered_with_the_known_ones(api, names):
    assert api.refused("not_found", "find_records", module="paiements")["modules"] == ["payments"]


def summary(api, **query):
    groups = api.ok("summarize_records", module="payments", **query)["groups"]
    return [(group["group"], group["count"], group["sum"]) for group in groups]


def test_sums_read_numbers_in_text_and_say_what_they_skipped(api, names):
    assert api.ok("summarize_records", module="payments", sum="amount")["groups"] == [
        {"group": None, "count": 6, "sum": "1219.80", "skipped": 1}
    ]
    assert summary(api, sum="amount", group_by="status") == [
        ("due", 1, "10.10"),
        ("paid", 3, "1209.7"),
        (None, 2, "0"),
    ]
    assert summary(api, sum="amount", where={"n": "z"}) == [(None, 0, "0")]


def test_sums_are_exact(api, fill):
    fill([{"a": 0.1}, {"a": 0.2}, {"a": 10**30}])
    assert summary(api, sum="a") == [(None, 3, f"{10**30}.3")]


@pytest.mark.parametrize(
    ("period", "groups"),
    [
        ("day", {"2027-01-01": 1, "2027-03-31": 2, "2027-04-01": 1, None: 2}),
        ("week", {"2026-W53": 1, "2027-W13": 3, None: 2}),
        ("month", {"2027-01": 1, "2027-03": 2, "2027-04": 1, None: 2}),
        ("year", {"2027": 4, None: 2}),
    ],
)
def test_periods_follow_the_company_s_time_zone(api, names, period, groups):
    assert summary(api, group_by="date", period=period) == [(*group, None) for group in groups.items()]
