from functools import partial

import pytest

from dossier import storage
from dossier.models import Asset, Deploy, File, Folder, Site
from dossier.sites.deploys import deploy_site
from office.models import BlockedWrite, Event
from office.refusals import Refusal
from tests.dossier.sites.samples import CUSTOMER, PNG, SVG, deploy, encoded
from tests.support import KEY, at_once

FIRST = {"site": "main", "base_version": 0, "note": "First page."}
SECOND = {**FIRST, "base_version": 1}


def test_a_first_deploy_creates_the_site_and_one_site_event(api):
    status, answer = api.call("deploy_site", files={"index.html": "<h1>Hi</h1>", "a.css": "p{}"}, **FIRST)
    assert (status, answer["site"], answer["version"]) == (201, "main", 1)
    assert answer["url"] == "http://127.0.0.1:8000/sites/main/"
    event = Event.objects.get(kind="site")
    assert (event.key, event.action, event.version, event.note) == ("main", "deployed", 1, "First page.")


def test_text_files_can_be_read_searched_and_traced_but_not_written(api):
    api.ok("deploy_site", files={"js/app.js": "// lavender"}, **FIRST)
    path = "sites/main/js/app.js"
    assert api.ok("read", path=path)["body"] == "// lavender"
    assert [found["path"] for found in api.ok("read", search="lavender")["results"]] == [path]
    assert [event["note"] for event in api.ok("history", path=path)["events"]] == ["First page."]
    api.refused("site_path", "write", path=path, body="x", base_version=1, note="By hand")


def test_unnamed_files_stay_and_removed_ones_go(api):
    api.ok("deploy_site", files={"a.html": "a", "b.html": "b", "c.png": encoded(PNG)}, **FIRST)
    status, answer = api.call("deploy_site", files={"d.html": "d"}, remove=["B.html", "c.png"], **SECOND)
    assert (status, answer["version"]) == (200, 2)
    assert [entry.path for entry in Site.objects.get().live_files()] == ["a.html", "d.html"]
    api.refused("not_found", "read", path="sites/main/b.html")


def test_a_deploy_that_alters_nothing_makes_no_version(api):
    files = {"a.html": "a", "c.png": encoded(PNG)}
    api.ok("deploy_site", files=files, **FIRST)
    answer = api.ok("deploy_site", files=files, **SECOND)
    assert (answer["version"], answer["changed"], Deploy.objects.count()) == (1, False, 1)


def test_an_image_is_stored_once(agent):
    deploy(agent, {"a.png": encoded(PNG), "b.png": encoded(PNG)})
    deploy(agent, {"a.png": encoded(PNG), "index.html": "Hi"})
    deploy(agent, {"c.png": encoded(PNG)}, site="other")
    assert Asset.objects.count() == 1


def test_a_path_keeps_its_first_spelling(agent):
    deploy(agent, {"Logo.png": PNG, "About.html": "a"})
    site = deploy(agent, {"logo.png": PNG + b"2", "about.html": "b"}, site="MAIN")
    assert [entry.path for entry in site.live_files()] == ["About.html", "Logo.png"]


@pytest.mark.parametrize(
    ("code", "path", "sent"),
    [
        ("invalid_path", "run.php", "x"),
        ("invalid_path", "html", "x"),
        ("invalid_path", "../../direction.md", "x"),
        ("invalid_path", "/about.html", "x"),
        ("invalid_path", "a.css/b.css", "x"),
        ("invalid_path", "INDEX.html", "x"),
        ("invalid_body", "logo.png", "text"),
        ("invalid_body", "logo.png", encoded("<script>alert(1)</script>")),
        ("invalid_body", "logo.jpg", encoded(PNG)),
        ("invalid_body", "logo.png", {"base64": "é!"}),
        ("invalid_body", "page.html", encoded("a".encode("utf-16"))),
        ("invalid_body", "page.html", "a\x00"),
        pytest.param("invalid_body", "big.html", "a" * 200_001, id="too long"),
        pytest.param("invalid_body", "big.js", "é" * (2**20 + 1), id="over 2 MiB"),
        ("invalid_json", "menu.json", "{"),
        ("invalid_arguments", "page.html", None),
        ("invalid_arguments", "page.html", {"base64": 3}),
    ],
)
def test_one_bad_file_is_named_and_stops_the_whole_deploy(api, code, path, sent):
    error = api.refused(code, "deploy_site", files={"index.html": "Hi", path: sent}, **FIRST)
    assert error["path"] == path
    assert path in error["message"]
    assert not Site.objects.exists()


@pytest.mark.parametrize("name", ["", "a/b", "..", "été", "a" * 64, "main\n"])
def test_a_site_needs_a_plain_name(api, name):
    error = api.refused("invalid_arguments", "deploy_site", files={"a.html": "a"}, **{**FIRST, "site": name})
    assert list(error["fields"]) == ["site"]


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("secret_found", {"files": {"app.js": f"const k = '{KEY}'"}}),
        ("secret_found", {"files": {"app.js": encoded(f"const k = '{KEY}'")}}),
        ("contact_found", {"files": {"a.svg": encoded(SVG.format(f"<text>{CUSTOMER}</text>"))}}),
        ("secret_found", {"files": {"a.html": CUSTOMER, "b.html": KEY}}),
        ("secret_found", {"files": {f"{KEY}.html": CUSTOMER}}),
        ("secret_found", {"files": {f"{KEY}.png": encoded(PNG)}}),
        ("secret_found", {"files": {"a.html": "a"}, "note": KEY}),
        ("invalid_path", {"files": {f"{KEY}.exe": "a"}}),
        ("not_found", {"files": {"a.html": "a"}, "remove": [f"{KEY}.html"]}),
    ],
)
def test_the_guard_reads_everything_and_its_finds_are_never_quoted(api, code, arguments):
    error = api.refused(code, "deploy_site", **{**FIRST, **arguments})
    assert KEY not in str(error)
    assert CUSTOMER not in str(error)
    assert not Site.objects.exists()


def test_a_finding_names_its_file_and_leaves_a_trace(api):
    error = api.refused("secret_found", "deploy_site", files={"js/app.js": f"\n{KEY}"}, **FIRST)
    assert [(found["field"], found["line"]) for found in error["findings"]] == [("js/app.js", 2)]
    assert BlockedWrite.objects.get().place == "sites/main"


def test_a_refusal_half_way_leaves_the_site_as_it_was(api, monkeypatch):
    api.ok("deploy_site", files={"index.html": "old"}, **FIRST)
    monkeypatch.setattr(storage, "FILES_LIMIT", File.objects.count())
    files = {"index.html": "new", "a.png": encoded(PNG), "more.html": "new"}
    api.refused("limit_reached", "deploy_site", files=files, **SECOND)
    assert api.ok("read", path="sites/main/index.html")["body"] == "old"
    assert (Site.objects.get().version, Asset.objects.count()) == (1, 0)


def test_a_stale_base_is_refused(api):
    assert (
        api.refused("stale_version", "deploy_site", files={"a.html": "a"}, **SECOND)["current_version"] == 0
    )
    api.ok("deploy_site", files={"a.html": "a"}, **FIRST)
    assert api.refused("stale_version", "deploy_site", files={"a.html": "b"}, **FIRST)["current_version"] == 1


def test_a_deploy_takes_500_files_and_more_than_other_requests(api):
    many = {f"{number}.png": encoded(PNG) for number in range(501)}
    assert api.refused("too_large", "deploy_site", files=many, **FIRST)["limit"] == 500
    many["0.png"] = encoded(PNG + bytes(5_000_000))
    del many["500.png"]
    api.ok("deploy_site", files=many, **FIRST)
    assert Site.objects.get().live_files().count() == 500


def test_deploying_needs_the_sites_scope(make_api):
    make_api("Writer", scopes=["files"]).refused("forbidden", "deploy_site", files={"a.html": "a"}, **FIRST)


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_deploys_exactly_one_wins(agent):
    results = at_once(
        [partial(deploy_site, actor=agent, files={f"{n}.html": "a"}, **FIRST) for n in range(4)]
    )
    assert [result.code for result in results if isinstance(result, Refusal)] == ["stale_version"] * 3
    assert Site.objects.get().live_files().count() == 1


def test_a_path_as_the_dossier_spells_it_is_refused_rather_than_nested(api):
    files = {"sites/Main/index.html": "Hello"}
    error = api.refused(
        "invalid_path", "deploy_site", site="main", files=files, base_version=0, note="A start"
    )
    assert "Leave “sites/main/” out" in error["message"]


def test_a_deploy_of_many_files_keeps_each_ones_versions_folder_and_search(api):
    def deploy(version, **change):
        api.ok("deploy_site", site="many", base_version=version, note="Test", **change)
        return Folder.objects.get(key="sites/many/blog").files_below

    assert deploy(0, files={"Blog/a.html": "heron", "blog/b.html": "heron", "blog/c.html": "heron"}) == 3
    assert deploy(1, files={"blog/a.html": "egret"}, remove=["blog/b.html", "blog/c.html"]) == 1
    assert deploy(2, files={"blog/b.html": "egret"}) == 2
    files = File.objects.filter(key__startswith="sites/many/").order_by("key")
    assert [(file.path, file.version, file.history.count()) for file in files] == [
        ("sites/many/Blog/a.html", 2, 2),
        ("sites/many/Blog/b.html", 3, 3),
        ("sites/many/Blog/c.html", 2, 2),
    ]
    assert [len(api.ok("read", search=word)["results"]) for word in ("heron", "egret")] == [0, 2]
