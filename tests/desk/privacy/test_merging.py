import pytest
from django.urls import reverse

from desk.privacy.merging import merge_people
from office.refusals import Refusal
from people.duplicates import likely_duplicates
from people.queries import search_people
from people.services import create_person


@pytest.fixture
def twin(owner):
    return create_person(
        actor=owner, name="E. Kervadec", emails=["work@example.com"], phones=["0639981234"], notes="Allergic"
    )


def test_the_same_name_or_a_similar_one_on_one_phone_is_listed_but_not_a_relative(owner, eloise, twin):
    create_person(actor=owner, name="Yann Kervadec", phones=eloise.phones)
    namesake = create_person(actor=owner, name="KERVADEC Eloise", emails=["other@example.com"])
    assert likely_duplicates(limit=10) == [(eloise, twin), (eloise, namesake)]


def test_two_people_said_to_be_different_are_not_listed_again(staff_client, eloise, twin):
    assert "E. Kervadec" in staff_client.get(reverse("admin:duplicate_people")).text
    page = staff_client.post(reverse("admin:distinct_people", args=[twin.id, eloise.id]), follow=True).text
    assert "Nobody seems to be listed twice" in page


def test_staff_merge_details_and_links_even_those_they_cannot_see(
    staff_client, api, add_record, eloise, twin
):
    payment = add_record({"amount": 5}, module="payments", department="finance", person=twin)
    url = reverse("admin:merge_people", args=[eloise.id, twin.id])
    assert url in staff_client.get(reverse("admin:choose_twin", args=[eloise.id])).text
    assert "Other name: E. Kervadec" in staff_client.get(url).text
    staff_client.post(url, {"base_version": 1, "other_version": 1})

    kept = search_people().get()
    assert (kept.name, kept.emails) == (eloise.name, ["eloise.k@example.com", "work@example.com"])
    assert kept.notes == "Allergic\nOther name: E. Kervadec"
    payment.refresh_from_db()
    assert (payment.person, payment.written_by) == (kept, "agents")
    assert staff_client.get(twin.get_absolute_url()).url == kept.get_absolute_url()
    assert api.ok("find_people", id=str(twin.id))["people"][0]["id"] == str(kept.id)
    assert api.refused("not_found", "save_person", id=str(twin.id), base_version=2)["merged_into"] == str(
        kept.id
    )


def test_a_merge_is_refused_when_stale_with_oneself_or_by_an_agent(owner, agent, eloise, twin):
    for code, actor, other, version in [
        ("stale_version", owner, twin, 2),
        ("invalid_arguments", owner, eloise, 1),
        ("forbidden", agent, twin, 1),
    ]:
        with pytest.raises(Refusal) as refused:
            merge_people(actor=actor, id=eloise.id, base_version=1, other_id=other.id, other_version=version)
        assert refused.value.code == code
    assert search_people().count() == 2
