from dataclasses import replace

import pytest

from people.formats import PersonRow, read_people

ANDROID = """BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Marchal;H=C3=A9l=C3=
=A8ne;;;
TEL;CELL;PREF:06 39 98 00 01
EMAIL;HOME:Helene@example.com
ORG:Atelier Marchal
NOTE;CHARSET=ISO-8859-1;QUOTED-PRINTABLE:Le mardi, =E0 9 h=0D=0A=
Sonner
PHOTO;ENCODING=BASE64;JPEG:AAAA
 BBBB
CCCC==

X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;;1;;
ADR;HOME:;;3 rue Haute;Vannes;;56000;
BDAY:1980-01-31
TITLE:Relieuse
END:VCARD
"""
IPHONE = r"""BEGIN:VCARD
VERSION:3.0
PRODID:-//Apple Inc.//iPhone OS 17.0//EN
N:Marchal;Hélène;;;
FN:Hélène Marchal
ORG:Atelier Marchal;
item1.EMAIL;type=INTERNET;type=pref:helene@exam
 ple.com
item1.X-ABLabel:_$!<Other>!$_
TEL;type=CELL;type=VOICE:+33 6 39 98 00 01
item2.ADR;type=HOME:;;3 rue Haute;Vannes;;56000;
NOTE:Le mardi\, à 9 h\nSonner
BDAY:1980-01-31
TITLE:Relieuse
PHOTO;ENCODING=b;TYPE=JPEG:AAAA
 BBBB
END:VCARD
"""
VERSION_4 = r"""begin:vcard
version:4.0
fn:Hélène Marchal
org:Atelier Marchal
email;pref=1:helene@example.com
tel;value=uri;type="voice,cell":tel:+33-6-39-98-00-01
adr;label="Chez elle: 3 rue Haute":;;3 rue Haute;Vannes;;56000;
note:Le mardi\, à 9 h\nSonner
bday:1980-01-31
title:Relieuse
photo:data:image/png;base64,AAAA
end:vcard
"""
HELENE = PersonRow(
    line=1,
    name="Hélène Marchal",
    emails=["helene@example.com"],
    phones=["+33639980001"],
    organisation="Atelier Marchal",
    notes="Le mardi, à 9 h\nSonner\n"
    "Address: 3 rue Haute, Vannes, 56000\nBirthday: 1980-01-31\nJob title: Relieuse",
)


def read(text, encoding="utf-8"):
    return read_people(text.encode(encoding), region="FR").rows


@pytest.mark.parametrize("card", [ANDROID, IPHONE, VERSION_4], ids=["2.1", "3", "4"])
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "cp1252"), ("\r", "utf-16")])
def test_every_version_gives_the_same_person(card, newline, encoding):
    assert read(card.replace("\n", newline), encoding) == [HELENE]


@pytest.mark.parametrize(
    ("card", "cause"),
    [("FN:Bob\nEMAIL:bob@\nEND:VCARD", "e-mail address"), ("FN:Bob", "cut short"), ("END:VCARD", "no name")],
)
def test_a_bad_card_is_reported_with_its_line_and_the_others_are_kept(card, cause):
    first, bad, last = read(f"{VERSION_4}BEGIN:VCARD\n{card}\n{IPHONE}")
    assert first == replace(last, line=1) == HELENE
    assert bad.line == 13
    assert cause in bad.problem


def card(*lines):
    return "\n".join(["BEGIN:VCARD", *lines, "END:VCARD", ""])


@pytest.mark.parametrize("mark", ["PREF", "type=CELL;type=pref", 'TYPE="cell,pref"', "PREF=1"])
def test_the_preferred_phone_and_address_come_first(mark):
    phones = ["TEL;FAX:0199000003", "TEL;PREF=2:0199000002", f"TEL;{mark}:0639980001"]
    (row,) = read(card(*phones, "EMAIL:b@example.com", f"EMAIL;{mark}:a@example.com"))
    assert row.phones == ["+33639980001", "+33199000002", "+33199000003"]
    assert row.emails == ["a@example.com", "b@example.com"]


@pytest.mark.parametrize(
    "line",
    [
        "TEL;VALUE=uri:TEL:%2B33639980001",
        "TEL;VALUE=uri:tel:6-39-98-00-01;phone-context=+33",
        "TEL;VALUE=uri:tel:0639980001;phone-context=example.com",
        r"TEL;VALUE=uri:tel\:+33639980001",
        "TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=4D=61):0639980001",
        "TEL;X-Chez mémé:0639980001",
    ],
)
def test_a_phone_is_read_however_it_is_wrapped(line):
    (row,) = read(card("FN:Bob", line))
    assert (row.phones, row.problem, row.notes) == (["+33639980001"], "", "")


@pytest.mark.parametrize("odd", ["3631", "*123#", "sip:bob@example.com", "555-0143", "ask Ann"])
def test_an_odd_phone_is_kept_in_the_notes(odd):
    (row,) = read(card("FN:Bob", f"TEL:{odd}"))
    assert (row.phones, row.problem, row.notes) == ([], "", f"Phone: {odd}")


@pytest.mark.parametrize("prefix", ["", "X-ADDRESSBOOKSERVER-"])
def test_a_group_is_no_person_but_a_tag_of_its_members(prefix):
    group = card("FN:Chorale", f"{prefix}KIND:group", f"{prefix}MEMBER:urn:uuid:AB-1")
    file = read_people((group + card("FN:Bob", "UID:ab-1") + card("FN:Ann")).encode(), region="FR")
    assert [(row.name, row.tags) for row in file.rows] == [("Bob", ["Chorale"]), ("Ann", [])]
    assert "Groups are not people" in file.notices[0]


def test_an_extension_is_kept_in_the_notes():
    (row,) = read("BEGIN:VCARD\nTEL:tel:+33-1-99-00-00-02;ext=12\nEND:VCARD")
    assert row.phones == ["+33199000002"]
    assert "x12" in row.notes


def test_a_value_in_an_unnamed_charset_is_refused_until_the_encoding_is_named():
    data = b"BEGIN:VCARD\nFN;encoding=quoted-printable:Zo=E9\nEND:VCARD"
    assert "another encoding" in read_people(data, region="FR").rows[0].problem
    assert read_people(data, region="FR", encoding="cp1252").rows[0].name == "Zoé"


def test_a_damaged_value_is_noted_as_it_is_written_and_costs_no_person():
    (row,) = read(card("FN:Bob", "ORG;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Caf=C3"))
    assert (row.name, row.problem, row.notes) == ("Bob", "", "ORG: Caf=C3")
    assert "“ORG” cannot be read" in row.remarks[0]


def test_escapes_are_read_as_google_writes_them_and_a_last_backslash_is_kept():
    (row,) = read("BEGIN:VCARD\nFN:Bob\nNOTE:C:\\\nURL:https\\://example.com\nEND:VCARD")
    assert row.notes == "C:\\\nWebsite: https://example.com"
