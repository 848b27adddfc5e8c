import pytest

from office.guard import Policy, scan
from office.screening import allow_values, findings_in
from tests.office.guard.corpus import fill


def company(website="", contacts=(), region="FR"):
    return Policy.for_company(region=region, website=website, contacts=contacts)


def test_contacts_are_read_as_people_type_them():
    policy = company(
        contacts=[
            "Comptable 2 : 01 99 00 10 10 (9h-18h)",
            "Imprimeur <Devis@Quorvel.fr>, 05.36.49.77.22 / +32 470 00 52 93",
            "à demander",
        ]
    )

    assert policy.emails == {"devis@quorvel.fr"}
    assert policy.phones == {"+33199001010", "+33536497722", "+32470005293"}


def test_an_own_number_passes_however_it_is_written():
    policy = company(contacts=["4155550132"], region="us")

    assert scan("(415) 555-0132 or +1 415 555 0132", policy) == []
    assert [finding.value for finding in scan("(415) 555-0133", policy)] == ["+14155550133"]


@pytest.mark.parametrize(
    "website", ["brumelle.fr", "https://WWW.Brumelle.fr/boutique?x=1", " www.brumelle.fr:443 "]
)
def test_the_website_opens_its_domain_and_subdomains_only(website):
    text = "a@brumelle.fr b@shop.brumelle.fr c@fausse-brumelle.fr d@brumelle.fr.quorvel.com"

    refused = [finding.value for finding in scan(text, company(website))]

    assert refused == ["c@fausse-brumelle.fr", "d@brumelle.fr.quorvel.com"]


@pytest.mark.parametrize(
    "website",
    [
        "facebook.com/brumelle",
        "gmail.com",
        "orange.fr",
        "brumelle.wixsite.com",
        "yahoo.co.uk",
        "co.uk",
        "fr",
        "//[",
    ],
)
def test_a_shared_or_broken_website_opens_no_domain(website):
    assert company(website).domains == frozenset()


def test_a_value_marked_as_not_a_secret_passes_and_no_other(owner):
    (marked,) = scan(fill("Mot de passe : Sapin{{digits:4}}"), Policy())
    allow_values(actor=owner, findings=[marked])

    assert findings_in({"body": f"The password is `{marked.value}`."}, Policy()) == []
    assert len(findings_in({"body": f"Mot de passe : {marked.value}7"}, Policy())) == 1


@pytest.mark.parametrize(
    ("typed", "number"), [("07700 900461", "+447700900461"), ("602-555-0115", "+16025550115")]
)
def test_a_number_from_elsewhere_is_read_as_its_own_region_dials_it(typed, number):
    assert [finding.value for finding in scan(typed, company())] == [number]
    assert scan(typed, company(contacts=[number])) == []
    assert scan(number, company(contacts=[typed])) == []


def test_figures_of_no_telling_form_are_read_for_the_region_alone():
    assert scan("77 000 61 27", company(region="FR")) == []
    assert [finding.value for finding in scan("77 000 61 27", company(region="SN"))] == ["+221770006127"]
