import pytest
from playwright.sync_api import expect

from classeur.demo.company import build_demo
from office.tasks import create_task
from records.modules import update_module
from tests.desk.dashboard.support import write
from tests.support import PASSWORD
from tests.support.browser import DESKTOP, PHONE, assert_fits
from tests.support.days import in_days

WORDS = {
    "en": ("3 proposals are waiting", "Payments", "left out of the totals", "Save", "Hide"),
    "fr": ("3 propositions vous attendent", "Paiements", "exclues des totaux", "Enregistrer", "Masquer"),
}
MARKUP = '"><img src=x onerror=alert(1)><b id=loose>'


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("language", WORDS)
def test_the_owner_reads_corrects_and_hides_a_card(open_page, language, width):
    waiting, payments, left_out, save, hide = WORDS[language]
    page = open_page(build_demo(language=language, password=PASSWORD).actor, width=width)
    page.goto("/admin/")
    card = page.locator("article", has=page.get_by_role("heading", name=payments))
    expect(page.get_by_role("heading", name=waiting)).to_be_in_viewport()
    money = page.locator("#figures").bounding_box()
    assert money["y"] + money["height"] < 2 * page.viewport_size["height"]
    page.locator(".periods a").last.click()
    expect(card).to_contain_text(left_out)
    assert_fits(page)

    oldest, latest = card.locator(".bars li").first, card.locator(".bars li").last
    expect(latest.locator(".reading")).to_have_css("opacity", "1")
    oldest.click()
    expect(oldest.locator(".reading")).to_have_css("opacity", "1")
    expect(latest.locator(".reading")).to_have_css("opacity", "0")

    total = card.locator(".totals").inner_text()
    card.locator(".adjust").click()
    for choice in page.locator("[name^=status_]").all():
        choice.select_option("counted")
    assert_fits(page)
    page.get_by_role("button", name=save).click()
    expect(page.locator("article")).not_to_contain_text(left_out)
    assert page.locator(".totals").inner_text() != total

    page.goto("/admin/dashboard/")
    assert_fits(page)
    with page.expect_navigation():
        page.locator(".item", has_text=payments).get_by_role("button", name=hide).click()
    page.goto("/admin/")
    expect(card).to_have_count(0)


def test_text_from_agents_stays_text_and_fits_a_phone(open_page, owner, agent, add):
    text = MARKUP + "w" * 50
    add({f"total {text}": 1e300, "currency": text, "status": f"failed {text}", "date": in_days(1)})
    add({f"total {text}": 1e300, "currency": text, "status": text, "label": text, "date": in_days(1)})
    update_module(actor=owner, name="payments", label=text)
    create_task(actor=agent, department="finance", title=text)
    write(owner, "departments/finance/goals.md", f"{text} ![](https://example.com/a.png)")
    page = open_page(owner, width=PHONE)

    for url in ("/admin/", "/admin/dashboard/", "/admin/dashboard/payments/"):
        page.goto(url)
        expect(page.locator("main.page")).to_contain_text(MARKUP)
        expect(page.locator("#loose, main.page img")).to_have_count(0)
        assert_fits(page)
