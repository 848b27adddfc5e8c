from dataclasses import replace

import pytest

from office.refusals import Refusal
from office.tables import write_table
from people.formats import PersonRow, read_people

HELENE = PersonRow(
    name="Hélène Marchal",
    emails=["helene@example.com", "h.marchal@example.org"],
    phones=["+33639980001", "+33199000002"],
    organisation="Atelier Marchal",
    tags=["Clients"],
    notes="Vient le mardi",
)
FILES = {
    "french": " NOM ;Prénom;Adresse e-mail;Courriel 2;Tél. portable;N° de téléphone;Société;"
    "Étiquettes;Remarques\n"
    "Marchal;Hélène;Helene@Example.com;h.marchal@example.org;06 39 98 00 01;01.99.00.00.02;Atelier Marchal;"
    "Clients;Vient le mardi",
    "english": "My customers\n\nFull name,Emails,Phone numbers,Company,Tags,Comments\n"
    'Hélène Marchal,"helene@example.com, h.marchal@example.org",0639980001 / 0199000002,Atelier Marchal,'
    "Clients,Vient le mardi",
    "old google": "Name,Given Name,Additional Name,Family Name,Notes,Group Membership,E-mail 1 - Type,"
    "E-mail 1 - Value,Phone 1 - Type,Phone 1 - Value,Phone 2 - Type,Phone 2 - Value,Organization 1 - Name\n"
    "Hélène Marchal,Hélène,,Marchal,Vient le mardi,Clients ::: * myContacts,* Home,"
    "helene@example.com ::: h.marchal@example.org,Mobile,+33 6 39 98 00 01,Work,01 99 00 00 02,"
    "Atelier Marchal",
    "new google": "First Name,Middle Name,Last Name,Phonetic First Name,Organization Name,Notes,Labels,"
    "E-mail 1 - Label,E-mail 1 - Value,E-mail 2 - Label,E-mail 2 - Value,Phone 1 - Label,Phone 1 - Value\n"
    "Hélène,,Marchal,,Atelier Marchal,Vient le mardi,Clients ::: * myContacts,* Home,helene@example.com,Work,"
    "h.marchal@example.org,Mobile,06 39 98 00 01 ::: 01 99 00 00 02",
    "english outlook": "Title,First Name,Last Name,Company,Business Phone,Home Phone 2,Mobile Phone,"
    "Birthday,Categories,E-mail Address,"
    "E-mail Type,E-mail Display Name,E-mail 2 Address,Gender,Notes,Priority,Private\n"
    ",Hélène,Marchal,Atelier Marchal,0639980001,,0199000002,0/0/00,Clients,helene@example.com,SMTP,"
    "Hélène (helene@example.com),h.marchal@example.org,Unspecified,Vient le mardi,Normal,False",
    "french outlook": "Titre,Prénom,Deuxième prénom,Nom,Société ,Téléphone (bureau),Tél. mobile,"
    "Anniversaire,Catégories,Adresse de messagerie,Type de messagerie,"
    "Nom complet de l'adresse de messagerie,"
    "Adresse de messagerie 2,Notes,Priorité,Privé,Sexe\n"
    ",Hélène,,Marchal,Atelier Marchal,0639980001,0199000002,0/0/00,Clients,helene@example.com,SMTP,"
    "Hélène (helene@example.com),h.marchal@example.org,Vient le mardi,Normale,Faux,Non spécifié",
}


def read(text, region="FR", **options):
    return read_people(text.encode(), region=region, **options)


@pytest.mark.parametrize("source", FILES)
def test_every_program_gives_the_same_person(source):
    assert [replace(row, line=0) for row in read(FILES[source]).rows] == [HELENE]


@pytest.mark.parametrize(
    "text",
    [
        "ann@example.com\nBob Lee <bob@example.com>\n",
        "ann@example.com; Bob Lee <bob@example.com>",
        'ann@example.com, "Bob Lee" <bob@example.com>,',
        "Newsletter\n\nE-mail\nann@example.com\nBob Lee <bob@example.com>",
        "Newsletter\nname, e-mail\n, ann@example.com\nBob Lee, bob@example.com",
        "ann@example.com,\nbob@example.com,Bob Lee",
    ],
)
def test_a_bare_list_gives_one_person_for_each_address(text):
    people = [(row.name, row.emails, row.problem) for row in read(text).rows]
    assert people == [("", ["ann@example.com"], ""), ("Bob Lee", ["bob@example.com"], "")]


@pytest.mark.parametrize(
    ("region", "cell", "phone"),
    [
        ("FR", 639980001, "+33639980001"),
        ("FR", "639980001.0", "+33639980001"),
        ("FR", 33639980001, "+33639980001"),
        ("FR", 442079460001, "+442079460001"),
        ("GB", 2079460001, "+442079460001"),
        ("IT", 212345678, "+390212345678"),
    ],
)
@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_a_phone_that_lost_its_zero_is_right_for_the_region(region, cell, phone, file_format):
    data = write_table(["Name", "Phone"], [["Ann", cell]], file_format=file_format, region=region)
    assert read_people(data, region=region).rows[0].phones == [phone]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Bob;;6,4E+08;", "shortened the number in “Tél”"),
        ("Bob;bob@example;;", "e-mail address in “Mail”"),
        ("Bob;bob lee@example.com;;", "e-mail address in “Mail”"),
        (";;;Sète", "no name"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_the_others_are_kept(line, cause):
    ann, bad, zoe = read(f"Nom;Mail;Tél;Ville\nAnn;-;n/a;\n{line}\nZoé;;;").rows
    assert (ann.problem, bad.line, zoe.problem) == ("", 3, "")
    assert cause in bad.problem


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("Bob;;06 39", "Tél: 06 39"),
        ("Bob;bob@example.com;6,4E+08", "Tél: 6,4E+08"),
        ("Bob;bob lee@example.org;0639980001", "Mail: bob lee@example.org"),
    ],
)
def test_an_odd_value_goes_to_the_notes_and_the_person_is_kept(line, notes):
    (row,) = read(f"Nom;Mail;Tél\n{line}").rows
    assert (row.problem, row.notes, row.odd_values) == ("", notes, [notes.partition(": ")[2]])
    assert "lee@example.org" not in row.emails


EXPORTS = {
    "thunderbird": "First Name,Last Name,Display Name,Primary Email,Secondary Email,Screen Name,Fax Number,"
    "Mobile Number\nAna,Roux,Ana Roux,ana@example.com,,,,0639980001",
    "french thunderbird": "Prénom,Nom de famille,Nom à afficher,Adresse électronique principale,Portable\n"
    ",,Ana Roux,ana@example.com,0639980001",
    "mailchimp": "Email Address,FNAME,LNAME,Phone Number,OPTIN_IP,LEID\n"
    "ana@example.com,Ana,Roux,'+33639980001,192.0.2.1,81",
    "brevo": "CONTACT ID;EMAIL;NOM;PRENOM;SMS;WHATSAPP\n7;ana@example.com;Roux;Ana;33639980001;33639980001",
    "helloasso": "Référence commande;Nom payeur;Prénom payeur;Email payeur;Nom adhérent;Prénom adhérent;"
    "Numéro de téléphone;Téléphone en cas d’urgence\n"
    "81;Roux;Luc;ana@example.com;Roux;Ana;0639980001;0639980002",
    "helloasso gifts": "Nom payeur;Prénom payeur;Email payeur;Téléphone\nRoux;Ana;ana@example.com;0639980001",
    "shop": "Billing First Name,Billing Last Name,Shipping First Name,Shipping Last Name,Billing Email,"
    "Billing Phone,Product Name\nAna,Roux,Luc,Roux,ana@example.com,0639980001,Bol",
    "dolibarr": "Nom du tiers (s.nom);Nom* (c.lastname);Prénom (c.firstname);Email (c.email);"
    "Tél portable (c.phone_mobile)\nFournil;Roux;Ana;ana@example.com;0639980001",
    "camel case": "customerName,emailAddress,phoneNumber\nAna Roux,ana@example.com,0639980001",
    "form": "Votre nom,Votre adresse e-mail,Pour vous joindre\nAna Roux,ana@example.com,06 39 98 00 01",
}


@pytest.mark.parametrize("source", EXPORTS)
def test_a_service_s_export_gives_the_name_address_and_phone_of_the_person_it_is_about(source):
    (row,) = read(EXPORTS[source]).rows
    assert (row.name, row.emails, row.phones) == ("Ana Roux", ["ana@example.com"], ["+33639980001"])


def test_quoted_tags_lose_their_quotes_and_a_fax_comes_last():
    (row,) = read('Name,Fax,Phone,TAGS\nAna,0199000002,0639980001,"""VIP"",""Blog, news"""').rows
    assert (row.tags, row.phones) == (["VIP", "Blog, news"], ["+33639980001", "+33199000002"])


def test_columns_with_no_field_go_to_the_notes():
    row = read("ID;Nom;Mail;Parrain;Email OK;Notes\n7;Ann;a@example.com;b@example.com;oui;Fidèle").rows[0]
    assert (row.id, row.emails) == (None, ["a@example.com"])
    assert row.notes == "Fidèle\nID: 7\nParrain: b@example.com\nEmail OK: oui"


@pytest.mark.parametrize("cell", ["01 99 00 00 02 poste 12", "01 99 00 00 02 (bureau)", "Fixe : 0199000002"])
def test_what_is_said_beside_a_phone_is_kept_in_the_notes(cell):
    row = read(f"Nom;Tél\nAnn;{cell}").rows[0]
    assert (row.phones, row.notes, row.problem) == (["+33199000002"], f"Tél: {cell}", "")


def test_a_guessed_mapping_can_be_shown_and_corrected():
    text = "Qui;Boîte;Joindre\nAnn;Atelier;ann@example.com"
    guessed = read(text)
    assert guessed.mapping == ["extra", "extra", "email"]
    assert (guessed.columns[0].header, guessed.columns[0].examples) == ("Qui", ["Ann"])
    corrected = read(text, mapping=["name", "ignore", "email"])
    assert list(corrected.rows) == [PersonRow(line=2, name="Ann", emails=["ann@example.com"])]
    assert "Boîte" in corrected.notices[-1]


@pytest.mark.parametrize("mapping", [["name"], ["name", "colour"]])
def test_a_mapping_that_does_not_fit_is_refused(mapping):
    with pytest.raises(Refusal, match="each column"):
        read("a;b\n1;2", mapping=mapping)


def test_a_bad_first_row_of_a_bare_list_is_not_lost_in_silence():
    assert read("ann@example\nbob@example.com").rows[0].problem
    assert "first row" in read("ann at example\nbob@example.com").notices[0]


def test_a_header_made_of_many_numbers_is_just_another_column():
    assert read(f"Nom;pro{' 1' * 35} x\nAnn;oui").mapping == ["name", "extra"]
