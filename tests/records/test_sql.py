from datetime import date

import pytest

from records.archives import archive_records
from records.services import delete_record
from records.sql import columns, queries


@pytest.fixture
def ask(api):
    return lambda sql: api.ok("query", sql=sql)["rows"]


@pytest.fixture
def refusal(api):
    return lambda sql: api.refused("invalid_query", "query", sql=sql)["message"]


def test_a_record_is_a_row_with_its_fields_and_what_its_shape_reads(api, add, ask, make_person):
    person = str(make_person("Léa Varenne").id)
    data = {
        "Montant": "12,50 €",
        "date": "2027-03-31T23:30:00Z",
        "statut": "Payée",
        "ok": True,
        "l": [{"a": 1}],
    }
    record = add(data, key="F-1", person=person)

    answer = api.ok("query", sql="select * from PAYMENTS; -- all")
    assert dict(zip(answer["columns"], *answer["rows"], strict=True)) == {
        **data,
        "Montant": 12.5,
        "ok": 1,
        "l": '[{"a":1}]',
        "_id": record["id"],
        "_version": 1,
        "_key": "F-1",
        "_person": person,
        "_created_at": record["created_at"],
        "_archived": 0,
        "_date": "2027-04-01",
        "_amount": 12.5,
        "_currency": "EUR",
        "_status": "payee",
        "_counts": 1,
    }
    sql = """select fold(name), value ->> 'a' from payments, json_each(l)
             join _people on _people.id = _person where _status = 'PAYÉE'"""
    assert ask(sql) == [["lea varenne", 1]]


def test_there_is_no_amount_while_the_shape_is_unsure(api, fill, ask):
    fill([{"price": 10, "quantity": 3}])
    assert ask("select sum(_amount) from payments") == [[None]]
    api.ok("describe_module", module="payments", shape={"amount": "price"})
    assert ask("select sum(_amount) from payments") == [[10]]


def test_archives_are_included_and_deleted_records_are_not(owner, fill, ask):
    *_kept, gone = fill([{"n": 1, "date": "2020-01-01", "old": "x"}, {"n": 2}, {"n": 4}])
    delete_record(actor=owner, id=gone.id, base_version=1)
    archive = archive_records(actor=owner, module="payments", before=date(2021, 1, 1), field="date")
    assert ask("select n, old, _archived from payments") == [[1, "x", 1], [2, None, 0]]
    assert ask(f'select count(*) from "{archive.name}"') == [[1]]


def test_every_agent_reads_every_module_but_people_need_their_scope(make_api, fill, make_person):
    fill(2)
    make_person("Léa Varenne")
    clerk = make_api("Clerk", scopes=["files"], departments=["sales"])
    assert clerk.ok("query", sql="select count(*), '_people' from payments")["rows"] == [[2, "_people"]]
    for table in ("_people", "main.[_PEOPLE]", "'_people'"):
        assert clerk.refused("forbidden", "query", sql=f"select name from {table}")["scope"] == "people"


def test_sums_are_exact_however_they_are_written(api, fill, ask):
    fill([{"n": n, "a": 100.1, "b": 100, "c": 0.1 * (1 + n % 2)} for n in range(1000)])
    sums = [
        "sum(a)",
        "TOTAL( a )",
        "avg(a)",
        "sum(a - b)",
        'sum("a" * 3)',
        "sum(distinct c)",
        "sum(a) - sum(b)",
    ]
    sums += ["sum(a) filter (where n < 3)", "total(a) filter (where 0)", "sum(sum(a)) over ()", "sum(b) / 3"]
    answer = api.ok("query", sql=f"select {', '.join(sums)} from payments having sum(a - b) = 100")
    assert answer["rows"] == [[100100, 100100, 100.1, 100, 300300, 0.3, 100, 300.3, 0, 100100, 33333]]
    assert answer["columns"] == sums
    assert ask(
        """with total(n, before, mean, nothing_yet) as (
             select n, sum(-a) over w, avg(a - b) over w, total(a) filter (where 0) over w from payments
             window w as (order by n rows between unbounded preceding and 1 preceding))
           select * from total where n = 0 or before = -99999.9"""
    ) == [[0, None, None, 0], [999, -99999.9, 0.1, 0]]


def test_numbers_written_as_text_are_numbers_and_codes_stay_text(fill, ask, refusal):
    fill(
        [
            {"paid": "1 200,50", "zip": "01400", "tip": 2, "tel": "+33639980001"},
            {"paid": 9, "zip": "75011", "tip": "n/a"},
            {"paid": "", "big": 10**20},
        ]
    )
    assert ask("select sum(paid), count(paid), sum(paid > 100), max(big), max(tel) from payments") == [
        [1209.5, 2, 1, 1e20, "+33639980001"]
    ]
    assert ask("select zip from payments where zip in ('01400', 75011)") == [["01400"], ["75011"]]
    assert "“n/a”" in refusal("select sum(tip) from payments")
    assert "“n/a”" in refusal("select avg(tip) over () from payments")


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ('select sum("amont") from payments', "amount, _id"),
        ('select amount from payments where "amont" = 1', "no such column: amont"),
        ('select "sum(amount)" from (select sum(amount) from payments)', "no such column"),
        ("select 1 from paiements", "payments, _people"),
        ("select from", "syntax error"),
        ("select 'open", "unrecognized token"),
        ("select ?", "bindings"),
        ("select x'00'", "blob"),
        ("select 1e999", "infinite"),
        ("select 1; drop table payments", "one statement"),
        ("select zeroblob(900000000)", "too big"),
        ("select " + "1" * 20_000, "at most"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_named(add, refusal, sql, said):
    add()
    assert said in refusal(sql)


def test_nothing_but_reading_the_modules_is_possible(add, ask, refusal, tmp_path):
    add()
    for sql in (
        "",
        "delete from payments",
        "with a as (select 1) update payments set amount = 0",
        f"attach '{tmp_path}/other' as other",
        f"vacuum into '{tmp_path}/copy'",
        "pragma database_list",
        "select * from pragma_database_list",
        "select count(*) from sqlite_master",
        f"select load_extension('{tmp_path}/none')",
    ):
        assert "one SELECT" in refusal(sql), sql
    assert "no such table" in refusal("select * from office_agent")
    assert ask("select amount from payments") == [[10]]
    assert list(tmp_path.iterdir()) == []


ENDLESS = "with recursive r(n) as (select 1 union all select n + 1 from r)"


@pytest.mark.parametrize(
    "sql",
    [
        f"{ENDLESS} select count(*) from r",
        "select instr(hex(zeroblob(900000)), hex(zeroblob(450000)) || 'x')",
    ],
)
def test_endless_work_is_stopped_even_within_one_step(refusal, monkeypatch, sql):
    monkeypatch.setattr(queries, "MOST_SECONDS", 0.05)
    assert "200 MB" in refusal(sql)


def test_memory_is_bounded(refusal, monkeypatch):
    monkeypatch.setattr(queries, "MOST_SECONDS", 60)
    rows = "select hex(zeroblob(500000)) || n as text from r limit 400"
    assert "200 MB" in refusal(f"{ENDLESS} select text from ({rows}) order by text")


def test_the_answer_is_cut_and_says_so(api):
    cut = [
        api.ok("query", sql=f"{ENDLESS} select {end}") for end in ("n from r", "hex(zeroblob(999)) from r")
    ]
    assert [(len(answer["rows"]), answer["truncated"]) for answer in cut] == [(1000, True), (9, True)]
    assert not api.ok("query", sql=f"{ENDLESS} select n from r limit 1000")["truncated"]


def test_odd_field_names_are_all_reachable_and_never_mixed_up(fill, ask, refusal):
    fill([{"Sum": 1, "a": 1, "A": 2, "_ID": "mine", 'x"`y': 3, "": 4, "é t": 5}, {"sum": 2}])
    sql = 'select "a:1", "A:2", "_ID:1", length(_id), "x""`y", "", [é t] from payments limit 1'
    assert ask(sql) == [[1, 2, "mine", 36, 3, 4, 5]]
    assert ask("select sum(sum) from payments") == [[3]]
    assert "a:1, A:2" in refusal("select A from payments")


def test_a_rare_field_is_found_among_very_many(fill, ask, monkeypatch):
    monkeypatch.setattr(columns, "MOST_FIELDS", 3)
    fill([{f"f{n}": n} for n in range(6)])
    assert ask("select sum(f5), sum(f1) from payments") == [[5, 1]]


@pytest.mark.parametrize("name", ["sqlite_master", "order", "cours-du-soir", "2027", "json_each", "会员"])
def test_any_module_is_a_table(fill, ask, name):
    fill([{"n": 7}], module=name)
    assert ask(f'with recursive a as (select n from "{name}") select n, count(*) from a') == [[7, 1]]
    assert ask(f'select count(*) from "{name}"') == [[1]]


def test_a_record_with_no_person_does_not_make_everyone_a_payer(add, ask, api, make_person):
    add(person=str(make_person("Léa").id))
    add()
    make_person("Yann")
    unpaid = "id not in (select _person from payments)"
    assert ask(f"select name from _people where {unpaid}") == [["Yann"]]
    assert ask(f"select name from _people where id not in (select id from _people where {unpaid})") == [
        ["Léa"]
    ]
    assert api.ok("query", sql=f"select sum({unpaid}) from _people")["columns"] == [f"sum({unpaid})"]
    assert ask("select '10' not in (select amount from payments), (1, 2) not in (select 1, 3)") == [[0, 1]]
    assert ask("select count(*) from _people p where 1 not in (select 1 where p.name = 'Léa')") == [[1]]


def test_like_ignores_case_and_accents(fill, ask):
    fill([{"who": "Éloïse", "status": "Payé"}, {"who": "100%"}, {"who": None}])
    assert ask("select who from payments where who like '%éloise%' and _status like 'payé%'") == [["Éloïse"]]
    assert ask("select who from payments where who not like '%!%' escape '!'") == [["Éloïse"]]


def test_a_comparison_that_may_mislead_is_pointed_out(api, fill):
    def warnings(where):
        answer = api.ok("query", sql=f"select * from payments where {where}")
        return {warning["code"]: warning["message"] for warning in answer.get("warnings", [])}

    fill([{"price": 15, "class": "Yin"}, {"price": 120, "class": "yin"}, {"price": "free"}])
    assert '"free"' in warnings("price > 100")["mixed_values"]
    assert '"yin"' in warnings("class = 'Yin'")["near_match"]
    assert warnings("price > 100 and typeof(price) != 'text'") == {}
    assert warnings("class in ('Yin', 'yin')") == warnings("fold(class) = 'yin'") == {}
