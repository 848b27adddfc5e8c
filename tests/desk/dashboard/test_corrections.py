from django.urls import reverse

from desk.dashboard.conventions import status_id

CARD = "/admin/dashboard/payments/"


def test_the_owner_chooses_the_fields(add, cards, owner_client):
    add({"amount": 1, "net": 20, "date": "2020-01-01"})

    owner_client.post(CARD, {"amount": "field:net", "date": "none"})
    assert (cards()["payments"].totals, cards()["payments"].bars) == (["€20.00"], [])

    owner_client.post(CARD, {})
    assert cards()["payments"].totals == ["€1.00"]


def test_the_owner_chooses_the_statuses(add, cards, owner_client):
    add({"amount": 1, "status": "draft"}, {"amount": 20, "status": "cancelled"})

    owner_client.post(CARD, {"left_out": [status_id("draft")]})
    add({"amount": 300, "status": "Draft"}, {"amount": 4000, "status": "failed"})

    assert cards()["payments"].totals == ["€20.00"]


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
    add({"amount": 1250, "total_cents": 300})

    owner_client.post(CARD, {"unit": "cents"})
    assert cards()["payments"].totals == ["€12.50"]

    owner_client.post(CARD, {"amount": "field:total_cents", "unit": "main"})
    assert cards()["payments"].totals == ["€300.00"]
