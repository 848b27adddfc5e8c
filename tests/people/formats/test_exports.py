from dataclasses import replace

import pytest
import vobject

from office.refusals import Refusal
from people.formats import PersonRow, format_of, read_people, write_people

PEOPLE = [
    PersonRow(
        id="12",
        version=3,
        name="Hélène d’Arcy; fille",
        emails=["helene@example.com", "h+shop@example.org"],
        phones=["+33639980001", "+442079460001"],
        organisation='Arcy, "Père" & Fils; SARL',
        tags=["vip", "salon, 2027"],
        notes=" Deux\nlignes \\n " + "é€" * 100 + "\n",
    ),
    PersonRow(id="13", version=1, name="=1+1", organisation="@home", tags=["-a;b", "* b"], notes="+ tard"),
    PersonRow(id="14", version=1, phones=["+33199000002"], tags=["2027"], notes="01400"),
]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "vcf"])
@pytest.mark.parametrize("region", ["FR", "US"])
@pytest.mark.parametrize("people", [PEOPLE, []])
def test_an_export_imports_back_unchanged(file_format, region, people):
    found = read_people(write_people(people, file_format=file_format, region=region), region=region)
    assert [replace(row, line=0) for row in found.rows] == people


def test_another_program_reads_our_vcards():
    data = write_people(PEOPLE, file_format="vcf", region="FR")
    card = next(vobject.readComponents(data.decode()))
    assert (card.fn.value, card.note.value) == (PEOPLE[0].name, PEOPLE[0].notes)
    assert card.categories.value == PEOPLE[0].tags
    assert max(map(len, data.split(b"\r\n"))) <= 75


def test_the_format_comes_from_the_files_name():
    assert [format_of(name) for name in ["a.CSV", "b/c.xlsx", "d.vcard"]] == ["csv", "xlsx", "vcf"]
    with pytest.raises(Refusal, match="must end in"):
        format_of("people.xls")
