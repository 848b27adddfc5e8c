"""A ticked field's value, where other texts repeat it."""

import pytest
from django.urls import reverse

from desk.privacy.erasure import erase_person
from desk.privacy.quotes import Quotes
from people.services import create_person
from records.services import update_record
from tests.support import stored_text


def ticks(record, *names):
    return [f"{record.module_id}:{name}" for name in names]


def data_of(record):
    record.refresh_from_db()
    return record.data


def test_it_goes_from_the_sentences_and_notes_of_all_their_records(owner, agent, add_record, eloise):
    data = {"address": "4 rue des Ajoncs, 29000 Quimper", "comment": "Ring at 4, Rue des Ajoncs twice"}
    order = add_record(data | {"born": "1984-02-29"}, person=eloise)
    visit = add_record({"said": "Née le 29 février 1984"}, module="visits", person=eloise, note="29/02/1984")
    update_record(actor=agent, id=visit.id, base_version=1, data={"said": "Nothing"})

    erasure = erase_person(actor=owner, id=eloise.id, base_version=1, fields=ticks(order, "address", "born"))

    assert data_of(order)["comment"] == "Ring at [erased] twice"
    assert [text for text in ("Ajoncs", "/1984", " 1984") if text in stored_text()] == []
    assert erasure.left == []


def test_elsewhere_it_is_listed_and_other_people_keep_theirs(owner, owner_client, api, add_record, eloise):
    order = add_record({"town": "Quimper", "born": "1984-02-29", "shop": "Quimper"}, person=eloise)
    marc = create_person(actor=owner, name="Marc Lenoir", notes="From Quimper")
    his = add_record({"town": "Quimper", "born": "1984-02-29"}, person=marc)
    gift = add_record({"for": "Éloïse Kervadec, born 29.02.1984"}, person=marc)
    add_record({"town": "Quimperlé"})
    task = api.ok("create_task", department="sales", title="A card", details="Her birthday: 29/02/1984")

    done = owner_client.post(
        reverse("admin:erase_person", args=[eloise.id]),
        {"base_version": 1, "understood": "on", "fields": ticks(order, "town", "born")},
        follow=True,
    )

    left = done.context["left"]
    assert {mention.key for mention in left} == {str(order.id), str(gift.id), str(task["id"])}
    assert all(f'href="{mention.url}"' in done.text for mention in left)
    assert "Her birthday: 29/02/1984" in done.text
    assert data_of(order) == {"town": "[erased]", "born": "[erased]", "shop": "Quimper"}
    assert data_of(his) == {"town": "Quimper", "born": "1984-02-29"}


@pytest.mark.parametrize("text", ["1 mars 1984", "11/02/1984", "01/02/19845", "Paris"])
def test_another_day_or_a_short_word_is_no_quote(text):
    assert not Quotes(["1984-02-01", "Paris"]).spans(text)


def test_a_short_value_is_listed_where_it_stays(owner, api, add_record, eloise):
    order = add_record({"child": "Léo", "postcode": 29000, "size": 2, "said": "For Léo"}, person=eloise)
    tasks = [
        api.ok("create_task", department="sales", title=title)
        for title in ("A cake for Leo", "Deliver to 29000", "Order 2 Léonard cakes")
    ]

    fields = ticks(order, "child", "postcode", "size")
    erasure = erase_person(actor=owner, id=eloise.id, base_version=1, fields=fields)

    assert {mention.key for mention in erasure.left} == {str(order.id), *(str(t["id"]) for t in tasks[:2])}
