import pytest
from django.urls import reverse

from records.admin.shape_form import status_field_name
from tests.support.days import in_days

CARD = "/admin/dashboard/payments/"


def test_the_owner_chooses_the_fields(add, cards, owner_client):
    add({"amount": 1, "net": 20, "date": "2020-01-01"})

    owner_client.post(CARD, {"amount": "field:net", "date": "none"})
    assert (cards()["payments"].headline, cards()["payments"].bars) == ("€20.00", [])

    owner_client.post(CARD, {})
    assert cards()["payments"].headline == "€1.00"


def test_the_owner_chooses_the_statuses(add, cards, owner_client):
    add({"amount": 1, "status": "done"}, {"amount": 20, "status": "cancelled"})

    owner_client.post(
        CARD, {status_field_name("done"): "cancelled", status_field_name("cancelled"): "counted"}
    )
    add({"amount": 300, "status": "Done"}, {"amount": 4000, "status": "failed"})

    assert cards()["payments"].headline == "€20.00"


def test_a_field_that_the_module_lacks_is_refused(add, owner_client):
    add({"amount": 1})

    assert "amount" in owner_client.post(CARD, {"amount": "field:other"}).context["form"].errors


def test_a_card_is_hidden_and_shown_again(add, cards, owner_client):
    add({"amount": 1})
    url = reverse("admin:card_hide", args=["payments"])

    owner_client.post(url)
    assert list(cards()) == []
    owner_client.post(url, {"show": ""})
    assert list(cards()) == ["payments"]


def test_cards_and_departments_are_ordered(add, cards, owner_client):
    for module, department in [("a", "finance"), ("b", "finance"), ("c", "sales")]:
        add({"amount": 1}, module=module, department=department)

    def move(module, *buttons):
        owner_client.post(reverse("admin:card_move", args=[module]), dict.fromkeys(buttons, ""))
        return "".join(cards())

    assert move("b", "up") == "bac"
    assert move("b", "up") == "bac"
    assert move("c", "up", "department") == "cba"
    assert move("b", "down") == "cab"


def test_staff_change_nothing(add, staff_client):
    add({"amount": 1})

    assert {staff_client.post(CARD + action).status_code for action in ("", "hide/", "move/")} == {403}


def test_the_owner_says_whether_amounts_are_in_cents(add, cards, owner_client):
    add({"amount": 1250, "fee_cents": 300})

    owner_client.post(CARD, {"unit": "cents"})
    assert cards()["payments"].headline == "€12.50"

    owner_client.post(CARD, {"amount": "field:fee_cents", "unit": "main"})
    assert cards()["payments"].headline == "€300.00"


def test_a_card_that_is_unsure_shows_no_money_and_asks_one_question(add, home, owner_client):
    add({"Brutto": 1250, "Montant des frais de livraison": 6.9, "status": "en banque"})
    page = home().text
    assert ("Which column is the amount?" in page, "€" in page, "Which statuses" in page) == (
        True,
        False,
        False,
    )
    assert [field.name for field in owner_client.get(CARD).context["form"].first_fields] == ["amount"]

    owner_client.post(CARD, {"amount": "field:Brutto"})
    page = home().text
    assert ("Which statuses count in the totals?" in page, "€" in page) == (True, False)

    owner_client.post(CARD, {"amount": "field:Brutto", status_field_name("en banque"): "counted"})
    assert "€1,250.00" in home().text


def test_each_status_in_doubt_needs_its_answer(add, cards, owner_client):
    add({"amount": 1, "status": "alpha"}, {"amount": 20, "status": "beta"})

    half = owner_client.post(CARD, {status_field_name("alpha"): "counted"})
    assert list(half.context["form"].errors) == [status_field_name("beta")]

    owner_client.post(CARD, {status_field_name("alpha"): "counted", status_field_name("beta"): "owed"})
    assert (cards()["payments"].headline, cards()["payments"].owed.amounts) == ("€1.00", {"EUR": 20})


@pytest.mark.parametrize(("label", "total"), [("Sens · S", "€70.00"), ("None: the", "€130.00")])
def test_the_owner_says_which_records_are_money_going_out(add, cards, owner_client, label, total):
    add({"amount": 100, "sens": "E"}, {"amount": 30, "sens": "S"})
    [asked] = owner_client.get(CARD).context["form"].first_fields
    [choice] = [choice for choice, text in asked.field.choices if text.startswith(label)]

    owner_client.post(CARD, {"negative_when": [choice]})

    assert cards()["payments"].headline == total


def test_saving_a_target_takes_no_key_from_the_agent(add, api, cards, owner_client):
    add({"amount": 1, "net": 250, "date": in_days(0), "status": "paid"})
    api.ok("describe_module", module="payments", shape={"amount": "net"})

    owner_client.post(CARD, {"amount": "field:net", status_field_name("paid"): "counted", "target": "1000"})

    assert api.ok("list_modules")["modules"][0]["shape_by"] == "agent"
    assert "25% of €1,000.00" in owner_client.get("/admin/").text
    assert cards("year")["payments"].progress is None


def test_choosing_a_total_that_is_repeated_on_each_item_says_why_there_is_no_sum(add, home, owner_client):
    add(*({"order_number": 1, "qty": 1, "item_cost": cost, "total": 55} for cost in (20, 35)))

    owner_client.post(CARD, {"amount": "field:total"})
    page = home().text
    assert ("repeated on each of its items" in page, "€110" in page) == (True, False)

    owner_client.post(CARD, {"amount": "field:item_cost"})
    assert "€55.00" in home().text


def test_the_card_and_the_table_say_that_part_payments_are_not_followed(add, home, owner_client):
    table = reverse("admin:module", args=["payments"])
    add({"amount": 500, "amount_paid": 500, "status": "paid"})
    assert "Part payments" not in home().text

    add({"amount": 1000, "amount_paid": 300, "status": "unpaid"})
    for page in (home(), owner_client.get(table)):
        assert "Part payments (“Amount paid”) are not taken into account" in page.text


@pytest.mark.parametrize(("answer", "headline"), [("field:total", "€7.50"), ("none", "1")])
def test_a_bare_total_is_money_only_if_the_owner_says_so(add, home, cards, owner_client, answer, headline):
    add({"who": "Ana", "total": 7.5})
    page = home().text
    assert ("Is “Total” money?" in page, "€" in page) == (True, False)

    owner_client.post(CARD, {"amount": answer})

    assert cards()["payments"].headline == headline


def test_the_owner_says_what_a_blank_payment_means(add, cards, owner_client):
    add({"price": 30, "payment": "card"}, {"price": 20, "payment": ""})
    [asked] = owner_client.get(CARD).context["form"].first_fields
    assert cards()["payments"].question.endswith("no payment noted. Are they paid?")
    assert asked.label == "Status “No payment noted”"

    owner_client.post(CARD, {asked.name: "owed"})

    assert (cards()["payments"].headline, cards()["payments"].owed.amounts) == ("€30.00", {"EUR": 20})


def test_the_card_says_that_a_record_with_no_status_counts(add, home):
    add({"amount": 30, "status": "paid"}, {"amount": 20})

    assert "1 record has no status, and is counted." in home().text


def test_unpaid_expenses_are_to_pay_and_not_to_collect(add, home, cards, owner_client):
    add({"amount": 30, "status": "unpaid"}, module="expenses")

    page = home().text
    assert ("Still to pay, apart: €30.00." in page, "Still to collect" in page) == (True, False)
    table = owner_client.get(cards()["expenses"].table_url, {"show": "to_pay"})
    assert len(table.context["rows"]) == 1


def test_the_card_and_the_table_say_that_a_chosen_price_is_not_multiplied(add, home, owner_client):
    add({"price": 10, "quantity": 3})

    owner_client.post(CARD, {"amount": "field:price"})

    for page in (home(), owner_client.get(reverse("admin:module", args=["payments"]))):
        assert "“Price” is not multiplied by “Quantity”" in page.text
