"""Gives each French number the calling code of its territory, where it had been given the company's.

It is the same number spelled right, so nobody gets a new version. History is corrected too, or a restore
or an undo would bring the wrong spelling back.
"""

from django.apps.registry import Apps
from django.db import migrations

from office.phones import with_its_own_code


def corrected(phones: list[str]) -> list[str]:
    return list(dict.fromkeys(map(with_its_own_code, phones)))


def correct_people(apps: Apps, schema_editor: object) -> None:
    for name in ("Person", "HistoricalPerson"):
        rows = apps.get_model("people", name)._default_manager
        for key, phones in list(rows.values_list("pk", "phones")):
            if corrected(phones) != phones:
                rows.filter(pk=key).update(phones=corrected(phones))


def correct_lookups(apps: Apps, schema_editor: object) -> None:
    handles = apps.get_model("people", "Handle").objects.filter(kind="phone")
    listings = apps.get_model("people", "Listing").objects
    for key, person, wrong in list(handles.values_list("pk", "person", "value")):
        if (right := with_its_own_code(wrong)) == wrong:
            continue
        if handles.filter(person=person, value=right).exists():
            handles.filter(pk=key).delete()
        else:
            handles.filter(pk=key).update(value=right)
        listing = listings.get(person=person)
        listing.words = " ".join(map(with_its_own_code, listing.words.split(" ")))
        listing.sort_key = with_its_own_code(listing.sort_key)
        listing.save()


def correct_suggestions(apps: Apps, schema_editor: object) -> None:
    suggestions = apps.get_model("people", "Suggestion").objects
    for each in list(suggestions.all()):
        if (right := with_its_own_code(each.phone)) == each.phone:
            continue
        if suggestions.filter(person=each.person_id, name=each.name, email=each.email, phone=right).exists():
            each.delete()
        else:
            suggestions.filter(pk=each.pk).update(phone=right)


class Migration(migrations.Migration):
    dependencies = [("people", "0001_initial")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (correct_people, correct_lookups, correct_suggestions)
    ]
