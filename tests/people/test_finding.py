import pytest

from people.queries import search_people, tags_in_use
from people.services import create_person


def names(answer):
    return [person["name"] for person in answer["people"]]


@pytest.fixture
def ana(owner):
    return create_person(actor=owner, name="ana Roux", phones=["+32 470 12 00 00"], tags=["fidele", "Pro"])


@pytest.mark.parametrize(
    "search",
    [
        "eloise",
        "GOFF ÉLO",
        "coeur",
        "Eloise@Example.com",
        "eloise@exam",
        "0639981234",
        "06 39 98 12 34",
        "+33 (0)6 39 98 12 34",
        "0033639981234",
        "06.39.98",
        "12 34",
        "eloise 0639981234",
    ],
)
def test_search_ignores_accents_case_and_the_spelling_of_a_phone(api, eloise, ana, search):
    assert names(api.ok("find_people", search=search)) == ["Éloïse Le Goff"]


@pytest.mark.parametrize("search", ["%", "_", "eloise roux", "0639981235"])
def test_no_character_is_a_wildcard_and_every_word_counts(api, eloise, ana, search):
    assert api.ok("find_people", search=search) == {"people": [], "total": 0, "next_cursor": None}


def test_people_are_found_by_whole_tag_and_by_id(api, eloise, ana):
    assert api.ok("find_people", tag="FIDÈLE")["total"] == 2
    assert names(api.ok("find_people", tag="pro")) == ["ana Roux"]
    assert names(api.ok("find_people", tag="pr")) == []
    assert names(api.ok("find_people", id=str(ana.id))) == ["ana Roux"]
    assert names(api.ok("find_people", id="nobody")) == []
    assert [count for _tag, count in tags_in_use()] == [2, 1]


def test_the_list_sorts_by_name_whatever_its_case_and_accents(owner, eloise, ana):
    create_person(actor=owner, name="Zoé")
    assert [person.name for person in search_people()] == ["ana Roux", "Éloïse Le Goff", "Zoé"]


def test_pages_give_everyone_once_while_people_are_renamed(api):
    ids = [api.ok("save_person", name=f"Person {letter}")["id"] for letter in "abcde"]
    page = api.ok("find_people", limit=2)
    assert page["total"] == 5
    api.ok("save_person", id=ids[0], base_version=1, name="Zed")
    api.ok("save_person", id=ids[4], base_version=1, name="Abe")
    seen = page["people"]
    while page["next_cursor"]:
        page = api.ok("find_people", limit=2, cursor=page["next_cursor"])
        seen += page["people"]
    assert [person["id"] for person in seen] == ids
    api.refused("invalid_arguments", "find_people", cursor="made up")
