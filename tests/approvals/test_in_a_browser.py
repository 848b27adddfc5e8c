import pytest
from django.utils import translation
from django.utils.translation import gettext as _

from dossier.reading import find_file
from tests.approvals.conftest import PATH, TEXT
from tests.support import speak
from tests.support.browser import DESKTOP, PHONE, assert_fits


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
            page.get_by_role("button", name=answer, exact=True).click()
        page.get_by_text(_("Earlier")).wait_for()
    assert find_file(PATH).body == TEXT.replace("Warm", "Kind " + "w" * 200).replace("jargon", "slang")
