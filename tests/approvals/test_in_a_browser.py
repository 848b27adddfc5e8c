import pytest
from django.utils import translation
from django.utils.translation import gettext as _

from dossier.reading import find_file
from tests.approvals.conftest import PATH, TEXT
from tests.support import speak
from tests.support.browser import DESKTOP, PHONE, assert_fits

LINES_OF_TEXT = """element => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getClientRects().length;
}"""


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_owner_approves_one_proposal_and_merges_the_next_in_two_taps(
    open_page, owner, propose, language, width
):
    speak(owner, language)
    first = propose(body=TEXT.replace("Warm", "Kind " + "w" * 200))
    propose(edits=[{"old": "jargon", "new": "slang"}])
    page = open_page(owner, width=width)
    page.goto(first["url"])
    with translation.override(language):
        for answer in (_("Yes"), _("Yes, merged")):
            assert_fits(page)
            assert page.get_by_role("button", name=_("Edit"), exact=True).evaluate(LINES_OF_TEXT) == 1
            page.get_by_role("button", name=answer, exact=True).click()
        page.get_by_text(_("Earlier")).wait_for()
    assert find_file(PATH).body == TEXT.replace("Warm", "Kind " + "w" * 200).replace("jargon", "slang")


def test_a_tap_as_the_review_appears_misses_the_yes(open_page, owner, propose):
    page = open_page(owner, width=PHONE)
    page.goto(propose()["url"])
    yes = page.locator("[value=yes]")
    yes.evaluate("button => { button.style.animationName = 'none'; button.offsetTop; }")
    takes_taps = yes.evaluate(
        "button => { button.style.animationName = ''; return getComputedStyle(button).pointerEvents; }"
    )
    assert takes_taps == "none"
    yes.click()
    page.get_by_text("Earlier").wait_for()
