import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from office.company import current_company
from people.models import Person
from tests.dossier.transfer.test_zip_in_the_admin import confirm, upload
from tests.support import KEY
from tests.support.browser import PHONE, assert_fits

SUPPLIER, CUSTOMER = "commandes@papeterie-du-quai.fr", "lea.marchand@orange.fr"
NOTES = {
    "a.md": f"Le papier vient de {SUPPLIER}, le lundi.\n",
    "b.md": f"Léa Marchand : {CUSTOMER}, clé {KEY}\nPapier : {SUPPLIER}\n",
    "c.json": json.dumps({"to": CUSTOMER}),
}


def choices(preview, chosen):
    keys = {value.finding.value: value.key for value in preview.context["flagged"]}
    return {f"value-{keys[value]}": choice for value, choice in chosen.items()}


def send(client, preview, fields):
    return client.post(preview.wsgi_request.path, fields, follow=True)


def test_each_value_is_listed_once_and_nothing_is_altered_unasked(dossier, owner_client, make_zip):
    preview = upload(owner_client, make_zip(NOTES))
    assert preview.text.count(f"<mark>{SUPPLIER}</mark>") == 1
    assert f"Le papier vient de <mark>{SUPPLIER}" in preview.text
    assert confirm(owner_client, preview).context["report"].accepted == []


def test_each_value_goes_where_the_owner_chose(dossier, owner_client, make_zip):
    preview = upload(owner_client, make_zip(NOTES))
    chosen = choices(preview, {SUPPLIER: "accept", CUSTOMER: "people", KEY: "remove"})
    report = send(owner_client, preview, {**chosen, "fingerprint": preview.context["report"].fingerprint})
    assert report.context["report"].refused == []
    assert dossier.text("a.md") == NOTES["a.md"]
    assert (
        dossier.text("b.md") == f"Léa Marchand : (in the people list), clé (removed)\nPapier : {SUPPLIER}\n"
    )
    assert current_company().contacts == [SUPPLIER]
    person = Person.objects.get()
    assert (person.emails, person.notes) == ([CUSTOMER], f"Léa Marchand : {CUSTOMER}, clé (removed)\n(b.md)")
    again = upload(owner_client, make_zip(NOTES)).context
    assert (again["report"].unchanged, again["flagged"]) == (3, [])


@pytest.mark.parametrize(("choice", "added"), [("remove", 3), ("people", 2), ("accept", 2)])
def test_one_choice_for_all_spares_single_ones_and_vouches_for_no_secret(
    dossier, owner_client, make_zip, choice, added
):
    preview = upload(owner_client, make_zip(NOTES))
    preview = send(owner_client, preview, {**choices(preview, {SUPPLIER: "accept"}), "all": choice})
    assert (dossier.text("a.md"), current_company().contacts) == (None, [])
    assert confirm(owner_client, preview).context["report"].added == added
    assert dossier.text("a.md") == NOTES["a.md"]
    assert KEY not in str(owner_client.session.items())


def test_the_command_removes_flagged_values_and_lists_the_files(dossier, make_zip, capsys):
    source = make_zip({**NOTES, f"Écrire à {CUSTOMER}.md": "Demain", "d.md": f"[[Écrire à {CUSTOMER}]]"})
    call_command("import_dossier", source, "--remove-flagged")
    output = capsys.readouterr().out
    assert "a.md: removed an e-mail address" in output
    assert KEY not in output
    assert "marchand" not in output
    assert json.loads(dossier.text("c.json")) == {"to": "(removed)"}
    assert dossier.text("d.md") == "[Écrire à (removed)](Ecrire-a-removed.md)"
    assert dossier.take(source, remove_flagged=True).unchanged == 5


def test_overwriting_is_per_file(dossier, owner_client, make_zip):
    dossier.write("a.md", "newer")
    dossier.write("b.md", "newer")
    preview = upload(owner_client, make_zip({"a.md": "mine", "b.md": "mine"}))
    send(owner_client, preview, {"replace": "b.md", "fingerprint": preview.context["report"].fingerprint})
    assert (dossier.text("a.md"), dossier.text("b.md")) == ("newer", "mine")


@pytest.mark.django_db(transaction=True)
def test_the_owner_settles_flagged_values_from_a_phone(dossier, open_page, make_zip):
    page = open_page(dossier.owner, width=PHONE)
    page.goto(reverse("admin:dossier_import"))
    page.set_input_files("[type=file]", make_zip(NOTES))
    page.get_by_role("button", name="See what would change").click()
    page.get_by_label("Le papier vient de").select_option(label="Make it a public contact")
    assert_fits(page)
    page.get_by_role("button", name="Remove them all").click()
    page.get_by_text("2 files without their flagged values").wait_for()
    page.get_by_role("button", name="Import with these choices").click()
    page.get_by_text("The import is done").wait_for()
    assert (dossier.text("a.md"), dossier.text("c.json")) == (NOTES["a.md"], '{"to": "(removed)"}')
