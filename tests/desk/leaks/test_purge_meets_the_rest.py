from desk.leaks import by_value
from desk.leaks.by_value import find_value, purge_value
from desk.privacy import erasure
from dossier.transfer.importing import import_in_the_background
from dossier.transfer.planning import Options, plan_import
from office.jobs.models import Job
from office.jobs.running import run_jobs
from office.wiping import drop_passing_copies
from people.services import create_person
from tests.support import stored_text


def test_a_draft_is_listed_once_by_its_name(owner, api):
    files = {"index.html": "Say tilleul47", "b.html": "Again tilleul47"}
    draft = api.ok("deploy_site", site="shop", files=files, draft=True, base_version=0, note="Try tilleul47")
    [holder] = find_value(actor=owner, value="tilleul47")
    assert holder.title.startswith("Drafts of sites · shop · Try")
    assert holder.url == draft["preview_url"]
    assert purge_value(actor=owner, value="tilleul47").left == []
    assert "tilleul47" not in stored_text()


def test_an_import_under_way_cannot_write_it_back_behind_the_last_search(
    owner, tmp_path, monkeypatch, jobs_wait
):
    def after_the_worker(redactor, **options):
        run_jobs()
        drop_passing_copies(redactor, **options)

    def start_importing(text):
        (notes := tmp_path / text).mkdir()
        (notes / "a.md").write_text(text)
        import_in_the_background(actor=owner, plan=plan_import(notes, Options(False, "")))

    monkeypatch.setattr(by_value, "drop_passing_copies", after_the_worker)
    monkeypatch.setattr(erasure, "drop_passing_copies", after_the_worker)
    start_importing("Say tilleul47")
    purge_value(actor=owner, value="tilleul47")
    start_importing("Thank Ana Roux")
    erasure.erase_person(actor=owner, id=create_person(actor=owner, name="Ana Roux").id, base_version=1)

    assert [text for text in ("tilleul47", "Ana Roux") if text in stored_text()] == []
    assert {job.status for job in Job.objects.all()} == {Job.Status.STOPPED}


def test_a_finished_import_says_why_its_report_is_gone(owner, owner_client, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "a.md").write_text("Say tilleul47")
    job = import_in_the_background(actor=owner, plan=plan_import(notes, Options(False, "")))
    run_jobs()
    purge_value(actor=owner, value="tilleul47")
    assert "Its report is gone" in owner_client.get(job.get_absolute_url()).text
