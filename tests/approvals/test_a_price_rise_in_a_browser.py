from dossier.reading import find_file
from dossier.services import write_file
from tests.support import speak
from tests.support.browser import PHONE, assert_fits

FILES = {
    "rules/offers.md": "# Offres\n\n- Coupe : 18 €\n",
    "skills/devis/SKILL.md": "Annoncez 18 € la coupe.\n",
    "templates/facture.html": "<p>Coupe : 18 €</p>",
}
HOME = "<h1>Brumelle</h1><p>La coupe est à 18 €.</p>"


def test_a_price_rise_over_three_files_and_the_site_takes_one_tap_and_is_undone_as_one(
    open_page, owner, api, client
):
    def texts():
        return [*(find_file(path).body for path in FILES), client.get("/sites/main/").text]

    speak(owner, "fr")
    for path, body in FILES.items():
        write_file(actor=owner, path=path, body=body, base_version=0, note="Tarifs")
    api.ok("deploy_site", site="main", files={"index.html": HOME}, base_version=0, note="Tarifs")
    before = texts()
    rise, note = [{"old": "18", "new": "20"}], "La coupe passe à 20 €."
    draft = api.ok(
        "deploy_site", site="main", edits={"index.html": rise}, draft=True, base_version=1, note=note
    )
    changes = [{"path": path, "base_version": 1, "edits": rise} for path in FILES] + [
        {"draft": draft["draft"]}
    ]
    proposal = api.ok("propose", kind="change_set", changes=changes, note=note)

    page = open_page(owner, width=PHONE)
    page.goto(proposal["url"])
    assert_fits(page)
    assert page.locator("ins:visible").all_inner_texts() == ["20"] * 4
    assert page.frame_locator("iframe").first.locator("p").inner_text() == "Coupe : 20 €"
    assert page.locator(f'a[href="{draft["preview_url"]}"]').first.is_visible()
    assert texts() == before
    page.get_by_role("button", name="Oui à tout").click()
    page.wait_for_url("**/proposals/")
    assert texts() == [text.replace("18", "20") for text in before]

    page.goto("/admin/activity/")
    page.get_by_role("link", name="Annuler ces modifications").first.click()
    assert_fits(page)
    with page.expect_navigation():
        page.locator(".decision .primary").click()
    assert texts() == before
