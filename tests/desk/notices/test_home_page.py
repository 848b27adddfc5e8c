from desk.notices.destinations import note_outcome
from desk.notices.models import Failure


def test_the_home_page_shows_failing_notices_until_one_arrives(owner_client, by_hook):
    note_outcome(by_hook, Failure.UNREACHABLE)
    page = owner_client.get("/admin/").text
    assert "Notices are not reaching json://••••. The service could not be reached." in page
    assert "hidden-topic" not in page
    note_outcome(by_hook, None)
    assert "not reaching" not in owner_client.get("/admin/").text
