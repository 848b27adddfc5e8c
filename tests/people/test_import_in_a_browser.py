import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext
from playwright.sync_api import expect

from office.models import Company
from people.models import Person
from tests.support.browser import DESKTOP, PHONE, assert_fits

FILE = """Clients 2027

Prénom;Nom;Courriel;Portable;Maison
Éloïse;Le Goff;eloise.le-goff.with.a.very.long.address@subdomain.example.com;639981234;Cœur de Lin
Ana;Roux;not-an-address;;
Yann;Morvan;;06 39 98 00 02;<script>alert(1)</script>
""".encode("cp1252")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_staff_import_a_spreadsheet_after_correcting_a_column(open_page, staff, language, width):
    def said(text):
        with translation.override(language):
            return gettext(text)

    Company.objects.update(language=language)
    page = open_page(staff, width=width)
    page.goto(reverse("admin:people"))
    page.get_by_role("link", name=said("Import"), exact=True).click()
    page.set_input_files("[type=file]", {"name": "clients.csv", "mimeType": "text/csv", "buffer": FILE})
    assert_fits(page)
    page.get_by_role("button", name=said("See a preview")).click()

    expect(page.locator(".figures strong")).to_have_text(["2", "0", "0", "1"])
    expect(page.locator(".facts dt").first).to_have_text(said("Line %(line)d") % {"line": 5})
    page.get_by_label("Maison").select_option("organisation")
    expect(page.locator(".list")).to_contain_text("Cœur de Lin")
    assert_fits(page)
    assert not Person.objects.exists()

    page.get_by_role("button", name=said("Import"), exact=True).click()
    page.get_by_role("link", name=said("See the people list")).click()
    expect(page.locator("#result_list tbody tr")).to_have_count(2)
    expect(page.get_by_text({"fr": "2 contacts", "en": "2 people"}[language])).to_be_visible()
    assert_fits(page)
    page.get_by_role("link", name="Éloïse Le Goff").click()
    expect(page.get_by_role("link", name="06 39 98 12 34")).to_be_visible()
    assert_fits(page)
    assert Person.objects.get(name="Éloïse Le Goff").organisation == "Cœur de Lin"
