"""Files from elsewhere, which overlap with the list and with each other."""

import random
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation

from desk.privacy.erasure import erase_person
from office.refusals import Refusal
from people import importing
from people.duplicates import absorb_person, likely_duplicates
from people.formats import PeopleFile, PersonRow
from people.lookup import renew_lookups
from people.models import Person, Suggestion
from people.noted import address_of
from people.queries import search_people
from people.services import update_person
from people.visitors import match_or_create
from records.transfer.linking import find_links
from records.transfer.rows import RecordRow
from tests.support import KEY

SAMPLES = Path(__file__).parents[1] / "fixtures" / "imports"


def cards(*people):
    return "".join(
        "BEGIN:VCARD\nVERSION:3.0\n" + each.replace("|", "\n") + "\nEND:VCARD\n" for each in people
    )


PHONE = cards(
    "FN:Jean Dupont|EMAIL:dupont@example.com|TEL:0639980001",
    "FN:Inès Conseil|EMAIL:ines@example.com|ORG:Banque|TEL:3631|NOTE:Le mardi",
    "FN:Cathy Roux|TEL:0639980003",
)
GOOGLE = """First Name,Last Name,Organization Name,Notes,E-mail 1 - Value,Phone 1 - Value
Jeanne,Dupont,,,dupont@example.com,
Ines,Conseil-Morvan,Banque du Port,"Le mardi
Sonner",ines@example.com,0639980002
Catherine,Roux,,,,0639980003
"""
COUPLE = "Name,E-mail\nJean Dupont,dupont@example.com\nJeanne Dupont,dupont@example.com\n"


def named(name):
    return Person.objects.get(name=name)


@pytest.mark.parametrize(
    ("file", "people"),
    [
        ("one-bad-phone.vcf", [("Inès Conseil", ["ines@banque.example"], ["+33639981211"])]),
        (
            "overseas-phone.csv",
            [("Luc Hoarau", [], ["+262692123456"]), ("Maya Payet", [], ["+262262123456"])],
        ),
        (
            "people-headers.csv",
            [
                ("Cycles Marchal", ["atelier@cycles.example"], ["+33261911202"]),
                ("Fournil Roussel", ["contact@fournil.example"], ["+33261911201", "+33261911209"]),
            ],
        ),
        (
            "people-headers-2.csv",
            [
                ("Hugo Marchal", ["hugo.marchal@exemple.fr"], ["+33639981202"]),
                ("Paul Verdier", ["paul.verdier@exemple.fr"], ["+33639981204"]),
            ],
        ),
    ],
)
def test_ordinary_files_give_their_people_once(run_import, file, people):
    assert [run_import(SAMPLES / file)[0] for _time in range(2)] == [0, 0]
    assert [(each.name, each.emails, each.phones) for each in search_people()] == people
    assert Person.history.count() == len(people)


def test_an_odd_phone_is_noted_and_named_with_its_person(run_import):
    _code, lines = run_import(SAMPLES / "one-bad-phone.vcf")
    assert lines[0].startswith("Inès Conseil: “(202) 555-0143”")
    assert Person.objects.get().notes == "Phone: (202) 555-0143"


def test_a_second_address_book_completes_people_and_loses_nobody(run_import):
    assert (run_import(PHONE)[0], run_import(GOOGLE)[0]) == (0, 0)
    ines, jeanne = named("Inès Conseil"), named("Jeanne Dupont")
    assert (ines.organisation, ines.phones) == ("Banque", ["+33639980002"])
    assert ines.notes.split("\n") == [
        "Le mardi",
        "Phone: 3631",
        "Sonner",
        "Other name: Ines Conseil-Morvan",
        "Other organisation: Banque du Port",
    ]
    assert named("Jean Dupont").emails == ["dupont@example.com"]
    assert (jeanne.emails, jeanne.notes) == ([], "Shared with someone else: dupont@example.com")
    assert likely_duplicates(limit=9) == [(named("Cathy Roux"), named("Catherine Roux"))]


@pytest.mark.parametrize("rows", [1, 250])
@pytest.mark.parametrize("files", [(PHONE, GOOGLE), (GOOGLE, PHONE)], ids=["phone first", "google first"])
def test_in_either_order_a_second_time_changes_nothing(run_import, monkeypatch, files, rows):
    monkeypatch.setattr(importing, "ROWS_A_TRANSACTION", rows)
    for file in files:
        run_import(file)
    for file in files:
        assert run_import(file)[1][-1] == "0 added, 0 changed, 3 unchanged, 0 refused"
    assert Person.objects.count() == 5


@pytest.mark.parametrize("seed", [*range(6), 24])
def test_tangled_files_lose_no_detail_and_change_nothing_a_second_time(owner, seed):
    chance = random.Random(seed)
    names = ["Jean Dupont", "J. Dupont", "Jeanne Dupont", "Dupont", "DUPOND Jean", "Ana Roux", ""]
    rows = [
        PersonRow(
            line=line,
            name=chance.choice(names),
            emails=[f"{letter}@example.com" for letter in chance.sample("abcd", chance.randint(0, 2))],
            phones=[f"+3363998000{digit}" for digit in chance.sample("1234", chance.randint(0, 1))],
            organisation=chance.choice(["", "", "Atelier", "Banque"]),
        )
        for line in range(10)
    ]
    rows = [row for row in rows if row.name or row.emails or row.phones]
    files = [PeopleFile(rows[:5]), PeopleFile(rows[5:])]
    reports = [importing.import_people(actor=owner, file=file) for file in files * 2]

    assert [report.refused for report in reports] == [[]] * 4
    assert [report.added + report.changed for report in reports[2:]] == [0, 0], rows
    stored = str(list(Person.objects.values()))
    assert all(value in stored for row in rows for value in [*row.emails, *row.phones, row.organisation])


def test_an_overwrite_follows_a_spelling_but_never_turns_one_person_into_another(run_import):
    run_import(PHONE)
    jean = named("Jean Dupont")
    run_import(GOOGLE, "--overwrite")
    assert (named("Jean Dupont").id, named("Jean Dupont").version) == (jean.id, 1)
    assert named("Ines Conseil-Morvan").organisation == "Banque du Port"
    assert "3 unchanged" in run_import(GOOGLE, "--overwrite")[1][-1]

    run_import("Name,E-mail\nJ. Dupont,dupont@example.com\n", "--overwrite")
    _code, lines = run_import(f"id,version,name\n{jean.id},1,Paul Roux\n", "--overwrite")
    assert "would turn Jean Dupont into someone else" in lines[0]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("M. Lorin", "Marie Lorin"),
        ("Lorin", "Marie Lorin"),
        ("Marie Lorin", "Marie-Claire Lorin"),
        ("Jean Lorin", "Mme Jean Lorin"),
        ("Alex Lorin", "Alexandra Lorin"),
    ],
)
def test_an_overwrite_only_notes_a_fuller_name_which_may_be_a_relative_s(run_import, ours, theirs):
    for name in (ours, theirs):
        run_import(f"Name,E-mail\n{name},lorin@example.com\n", "--overwrite")
    assert [(each.name, each.notes) for each in search_people()] == [(ours, f"Other name: {theirs}")]


@pytest.mark.parametrize("names", [("René", "Renée"), ("Andrée", "André"), ("Léo", "Léonie")])
def test_a_couple_with_close_first_names_stays_two_people(run_import, names):
    run_import(
        "Name,E-mail\n" + "".join(f"{name} Lorin,lorin@example.com\n" for name in names), "--overwrite"
    )
    assert {person.name for person in search_people()} == {f"{name} Lorin" for name in names}


def test_a_phone_that_was_noted_as_shared_stays_so_a_second_time(run_import):
    rows = ["Jean Dupont,b@example.com,", ",a@example.com,0639980002", "Jean Dupont,b@example.com,0639980002"]
    text = "\n".join(["Name,E-mail,Phone", *rows, "Jean Dupond,a@example.com,"])
    run_import(text)
    assert run_import(text)[1][-1] == "0 added, 0 changed, 4 unchanged, 0 refused"


def test_what_was_noted_in_one_language_is_known_in_the_other(owner):
    rows = [
        PersonRow(line=line, name=name, emails=["dupont@example.com"])
        for line, name in enumerate(["Jean Dupont", "Jean Dupond", "Jeanne Dupont"])
    ]
    for language in ("fr", "en"):
        with translation.override(language):
            report = importing.import_people(actor=owner, file=PeopleFile(rows))
    assert report.unchanged == 3


def test_two_whom_a_corrected_number_made_twins_stay_editable(owner, run_import):
    run_import("Name,Phone\nLuc Hoarau,0692123456\nLuc Hoarau,0639980001\nAna Roux,0692123456\n")
    first = Person.objects.get(name="Luc Hoarau", phones=["+262692123456"])
    second = Person.objects.get(phones=["+33639980001"])
    second.phones = ["+262692123456"]
    second.next_version(actor=owner, note="")
    second.save()
    renew_lookups([second])

    assert update_person(actor=owner, id=second.id, base_version=2, notes="Twice").notes == "Twice"
    update_person(actor=owner, id=first.id, base_version=1, emails=["luc@example.com"])
    with pytest.raises(Refusal, match="already on the list"):
        update_person(actor=owner, id=second.id, base_version=3, emails=["luc@example.com"])
    assert run_import("Name,Phone,City\nLuc Hoarau,0692123456,Brest\n")[0] == 0
    with pytest.raises(Refusal, match="already on the list"):
        update_person(actor=owner, id=named("Ana Roux").id, base_version=1, name="Luc Hoarau")


def test_erasing_the_first_of_a_couple_asks_before_taking_the_address_from_the_second(owner, run_import):
    run_import(COUPLE)
    erasure = erase_person(actor=owner, id=named("Jean Dupont").id, base_version=1)
    assert address_of(Person.objects.get()) == "dupont@example.com"
    assert [mention.key for mention in erasure.left] == [str(named("Jeanne Dupont").id)]


def test_people_who_were_merged_are_not_added_again(owner, run_import):
    run_import(PHONE)
    run_import(GOOGLE)
    for kept, other in [("Cathy Roux", "Catherine Roux"), ("Jean Dupont", "Jeanne Dupont")]:
        absorb_person(
            actor=owner, id=named(kept).id, base_version=1, other_id=named(other).id, other_version=1
        )
    assert run_import(GOOGLE)[1] == ["0 added, 0 changed, 3 unchanged, 0 refused"]


def test_a_surname_alone_is_not_both_of_a_couple(run_import):
    run_import("Name,E-mail\nDupont,dupont@example.com\n")
    for _time in range(2):
        run_import(COUPLE)
        assert [person.name for person in search_people()] == ["Dupont", "Jeanne Dupont"]


def test_the_second_of_a_couple_gets_their_own_bookings_at_every_door(owner, api, run_import):
    run_import(COUPLE)
    jeanne, given = named("Jeanne Dupont"), {"name": "Jeanne Dupont", "email": "dupont@example.com"}
    assert match_or_create(actor=owner, **given) == jeanne
    assert not Suggestion.objects.exists()
    links = find_links(actor=owner, rows=[RecordRow(line=2, data=given)], fields=list(given))
    assert links.people == {2: jeanne.id}
    api.ok("create_record", module="bookings", department="operations", data={"a": 1}, person=given)
    assert jeanne.records.count() == 1


def test_someone_renamed_since_is_still_known_and_what_was_taken_out_stays_out(owner, run_import, eloise):
    update_person(actor=owner, id=eloise.id, base_version=1, replace=True, name="Lili Martin", phones=[])
    code, lines = run_import(f"Name,E-mail,Phone,City\n{eloise.name},{eloise.emails[0]},0639981234,Brest\n")
    person = Person.objects.get()
    assert (code, "stay out" in lines[0]) == (0, True)
    assert (person.name, person.phones, person.notes) == ("Lili Martin", [], "Prefers mornings\nCity: Brest")


def test_a_row_with_the_addresses_of_two_people_takes_neither_from_the_other(run_import):
    run_import("Name,E-mail\nAna Roux,a@example.com\nAna Roux,b@example.com\n")
    assert run_import("Name,E-mail,Phone\nAna Roux,a@example.com b@example.com,0639980001\n")[0] == 0
    assert [(each.emails, each.phones) for each in search_people()] == [
        (["a@example.com"], ["+33639980001"]),
        (["b@example.com"], []),
    ]


def test_a_slip_in_an_edited_export_does_not_replace_the_right_phone(run_import, eloise):
    assert run_import(f"id,version,phones\n{eloise.id},1,06 39 98\n")[0] == 1
    assert run_import(f"id,version,name,phones\n{eloise.id},1,Lili,06 39 98\n")[0] == 1
    assert Person.objects.get().phones == eloise.phones


def test_a_refused_card_is_named_by_its_person_unless_that_is_the_secret(run_import):
    _code, lines = run_import(cards(f"FN:Bob|TEL:{KEY}", f"FN:{KEY}"))
    assert [line.split(":")[0] for line in lines[:-1]] == ["Bob", "Card no. 2"]
    assert KEY not in "".join(lines)


def test_the_preview_shows_each_change_and_no_refused_card(owner_client, run_import, eloise):
    text = cards("FN:Eloise Legoff|EMAIL:eloise@example.com|ORG:<b>Lin|TEL:0639980005", f"FN:{KEY}")
    upload = {"file": SimpleUploadedFile("phone.vcf", text.encode())}
    url = owner_client.post(reverse("admin:import_people"), upload).url
    page = owner_client.get(url).text
    assert "<ins>+33639980005</ins>" in page
    assert KEY not in page
    page = owner_client.post(url, {"overwrite": "on"}).text
    assert "<del>Cœur de Lin</del>" in page
    assert "<ins>&lt;b&gt;Lin</ins>" in page
    assert "Organisation − Cœur de Lin + <b>Lin" in "".join(run_import(text, "--overwrite", "--dry-run")[1])
