import hashlib

import pytest

from office.guard import KIND_LABELS, Policy, scan, scan_secrets
from tests.office.guard.corpus import fill

KEY = fill("sk{{}}_live_{{alnum:24}}")
EXAMPLES = {
    "email": "odile@postwren.fr",
    "phone": "06 39 98 12 47",
    "api_key": KEY,
    "private_key": "-----BEGIN PRIV{{}}ATE KEY-----\n{{alnum:64}}",
    "jwt": "ey{{}}J{{alnum:20}}.{{alnum:40}}.{{alnum:43}}",
    "url_credentials": "postgres:/{{}}/shop:{{alnum:16}}@db.quorvel.fr/shop",
    "password": "Mot de passe : Sapin{{digits:4}}",
    "pin": "Digicode : {{digits:5}}",
    "recovery_code": "Backup code: {{digits:8}}",
    "card_number": "4970 {{}}1012 3456 7893",
    "classeur_token": "cl{{}}sr_{{hex:8}}_{{alnum:40}}",
}


def places(text):
    return [(finding.line, finding.kind) for finding in scan(text, Policy())]


@pytest.mark.parametrize("kind", KIND_LABELS)
def test_each_kind_is_reported_once_under_its_name(kind):
    assert places(fill(EXAMPLES[kind])) == [(1, kind)]


def test_findings_come_in_the_order_of_their_lines():
    text = f"# Notes\r\n06 39 98 12 47\r\n\r\n{KEY}\r\nodile@postwren.fr"

    assert places(text) == [(2, "phone"), (4, "api_key"), (5, "email")]


def test_escaped_line_breaks_do_not_shift_line_numbers():
    assert places(f'{{"a": "un\\ndeux&#10;trois%0A<br>",\n"b": "\\u000a{KEY}"}}') == [(2, "api_key")]


def test_a_value_under_its_label_is_reported_on_its_own_line():
    table = fill(
        "| Outil | Mot de passe |\n|---|---|\n| Banque | au coffre |\n| Caisse | Sapin{{digits:4}} |"
    )

    assert places(table) == [(4, "password")]


def test_a_key_that_also_has_a_label_is_one_finding():
    assert places(f"API_KEY={KEY}") == [(1, "api_key")]


def test_contacts_are_normalised():
    findings = scan("Odile (at) Postwren (dot) fr, +33 (0)6.39.98.12.47", Policy())

    assert [finding.value for finding in findings] == ["odile@postwren.fr", "+33639981247"]


def test_a_finding_shows_its_fingerprint_but_not_its_value():
    (finding,) = scan(KEY, Policy())

    assert KEY not in repr(finding)
    assert finding.fingerprint == hashlib.sha256(KEY.encode()).hexdigest()


def test_scanning_for_secrets_leaves_contacts_out():
    findings = scan_secrets(f"odile@postwren.fr 06 39 98 12 47 {KEY}", Policy())

    assert [finding.value for finding in findings] == [KEY]


@pytest.mark.parametrize(
    ("text", "excerpt"),
    [
        (
            "Bonjour. Appeler M. Roy au 06.39.98.12.47 le soir. Merci.",
            ("Appeler M. Roy au ", "06.39.98.12.47", " le soir."),
        ),
        ("Écrire à Odile@Postwren.fr. Elle répond vite.", ("Écrire à ", "Odile@Postwren.fr", ".")),
        ("# Accès\n\nDigicode :\n\n4471B\n\nFin", ("Digicode : ", "4471B", "")),
        ("<h1>Nous</h1><p>Tél. <b>+33 6 39 98 12 47</b></p><p>Fin</p>", ("Tél. ", "+33 6 39 98 12 47", "")),
        ("mot " * 500 + "0639981247" + " mot" * 500, ("…" + "mot " * 17, "0639981247", " mot" * 17 + "…")),
    ],
    ids=["sentence", "end of sentence", "next line", "html", "endless line"],
)
def test_a_finding_gives_its_value_as_typed_in_its_sentence(text, excerpt):
    (finding,) = scan(text, Policy())

    assert finding.excerpt == excerpt
