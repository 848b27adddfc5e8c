import html
import json
from urllib.parse import quote

import pytest

from office.guard import Policy, remove_flagged, scan
from tests.office.guard.corpus import fill, load_cases

PASSWORD = fill("Sapin{{digits:4}}!")
PRIVATE_KEY = fill(
    "-----BEGIN RSA PRIV{{}}ATE KEY-----\n"
    + "{{alnum:64}}\n" * 25
    + "{{alnum:6}}==\n-----END RSA PRIVATE KEY-----"
)
FLAGGED = [case for case in load_cases() if case["expect"] != "ok" and "own" not in case]


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Odile : +33 (0)6 39 98 12 47, le soir", "Odile : (removed), le soir"),
        ("Dana (415) 555-0132 or (+33) 6 39 98 12 47.", "Dana (removed) or (removed)."),
        ("**Écrire**\r\nà odile (at) postwren (dot) fr\r\n", "**Écrire**\r\nà (removed)\r\n"),
        ("Cafe\u0301 &amp; the\u0301 : odile&#64;postwren.fr !", "Cafe\u0301 &amp; the\u0301 : (removed) !"),
        ("[odile@postwren.fr](mailto:odile%40postwren.fr)", "[(removed)](mailto:(removed))"),
        ("Tél. **06\u00a039\u00a098\u00a012\u00a047** 📞", "Tél. **(removed)** 📞"),
        ("Voir odile@postwren.fr.md", "Voir (removed).md"),
        (
            "Léa : le code du portail ?\nTom : oui, 47B12 :)",
            "Léa : le code du portail ?\nTom : oui, (removed) :)",
        ),
        ("Portail : B4471#, Ms Vane (020) 7946 0371", "Portail : (removed), Ms Vane (removed)"),
        (f"Routeur : admin / {PASSWORD}", "Routeur : admin / (removed)"),
        ("Carte 4970 1012 3456 7893.", "Carte (removed)."),
        (
            f"Wifi : {PASSWORD}\n\nOn a gardé {PASSWORD} partout.",
            "Wifi : (removed)\n\nOn a gardé (removed) partout.",
        ),
        (
            f"| Outil | Mot de passe |\n|---|--:|\n| Caisse |         {PASSWORD} |",
            "| Outil | Mot de passe |\n|---|--:|\n| Caisse |         (removed) |",
        ),
        (f'outil;password\ncaisse;"{PASSWORD}"', 'outil;password\ncaisse;"(removed)"'),
        (f"Avant\n{PRIVATE_KEY}\nAprès", "Avant\n(removed)\nAprès"),
    ],
    ids=range(15),
)
def test_the_whole_value_goes_and_nothing_else_changes(text, cleaned):
    assert remove_flagged(text, Policy()).text == cleaned


@pytest.mark.parametrize("wrap", [str, html.escape, quote])
def test_any_flagged_text_passes_once_cleaned(wrap):
    for case in FLAGGED:
        policy = Policy(region=case.get("region", "FR"))
        cleaned = remove_flagged(wrap(fill(case["text"])), policy)

        assert cleaned.removed
        assert scan(cleaned.text, policy) == [], case["text"]


def test_json_stays_json():
    for case in FLAGGED:
        policy = Policy(region=case.get("region", "FR"))
        document = json.dumps({"note": fill(case["text"]), "pin": 4471, "total": 48}, indent=2)
        cleaned = remove_flagged(document, policy, is_json=True).text

        assert scan(cleaned, policy) == [], case["text"]
        assert json.loads(cleaned) | {"note": ""} == {"note": "", "pin": "(removed)", "total": 48}


def test_a_column_is_emptied_however_long():
    text = "Téléphone\n" + "".join(f"63998{row:04}\n" for row in range(1001, 1401))

    assert remove_flagged(text, Policy()).text == "Téléphone\n" + "(removed)\n" * 400


def test_the_caller_chooses_each_mark_or_keeps_the_value():
    text = f"odile@postwren.fr, 06 39 98 12 47 ou 0639981247, mdp : {PASSWORD}"

    cleaned = remove_flagged(text, Policy(), mark=lambda found: {"phone": "(Odile)"}.get(found.kind))

    assert cleaned.text == f"odile@postwren.fr, (Odile) ou (Odile), mdp : {PASSWORD}"
    assert [found.value for found in cleaned.removed] == ["+33639981247"]


def test_the_company_s_own_details_stay():
    text = "Nous : 01 99 00 10 10"

    assert remove_flagged(text, Policy(phones=frozenset({"+33199001010"}))) == (text, [])
