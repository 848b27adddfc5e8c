from people.exporting import export_people
from people.formats import read_people
from people.importing import import_people
from people.models import Person


def test_what_a_spreadsheet_respelled_stays_as_it_was_and_an_edit_goes_in(owner):
    def load(text):
        return import_people(actor=owner, file=read_people(text.encode(), region="FR"))

    load("name;tags;notes\nYann Morvan;3-4;01400\n")
    exported = export_people(actor=owner, file_format="csv").decode()

    report = load(exported.replace(";3-4;01400", ";03-avr;1400"))
    assert (report.changed, report.unchanged, len(report.remarks)) == (0, 1, 2)

    load(exported.replace(";3-4;01400", ";03-avr;01500"))
    assert Person.objects.values_list("tags", "notes").get() == (["3-4"], "01500")
