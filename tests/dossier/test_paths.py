import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dossier import paths
from dossier.models import File
from office.refusals import Refusal
from tests.support import KEY

INVALID = [
    "",
    "a.txt",
    "a",
    "a.html",
    "/a.md",
    "a//b.md",
    "../a.md",
    "a/../b.md",
    "a..b.md",
    ".a.md",
    "a./b.md",
    "a/.b/c.md",
    "a.md/b.md",
    "A.JSON/b.md",
    "a.md\n",
    "a.md/",
    "é.md",
    "a b.md",
    "a\\b.md",
    "a\x00.md",
    "\ud800.md",
    "\u212a.md",
    "a" * 198 + ".md",
    "rules/a.html",
]
ESSENTIAL = [
    "AGENTS.md",
    "agents.md",
    "direction.md",
    "Brand.JSON",
    "COMPANY.json",
    "rules/x.md",
    "Rules/x.md",
    "rules/a/b.json",
    "templates/a.html",
    "connectors/a.md",
    "departments/sales/goals.md",
    "Departments/New/GOALS.md",
]


@pytest.mark.parametrize("path", INVALID, ids=ascii)
def test_an_invalid_path_is_refused(refused_write, path):
    refused_write("invalid_path", path)


@pytest.mark.parametrize(
    "path", ["a.md", "A-b_c/d.e.JSON", "a" * 197 + ".md", "rules.md", "departments/sales/a/goals.md"]
)
def test_any_other_path_can_be_written(api, write, path):
    assert write(path, "{}")["path"] == path
    assert api.ok("read", path=path)["essential"] is False


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("/Notes/Été 2027.md", "Notes/Ete-2027.md"), ("notes\\a.txt", "notes/a.md"), ("idées", "idees.md")],
)
def test_an_obvious_spelling_is_suggested(refused_write, typed, meant):
    assert refused_write("invalid_path", typed)["suggestion"] == meant


def test_no_suggestion_repeats_what_the_guard_refuses(refused_write):
    assert KEY not in str(refused_write("invalid_path", f"/{KEY}.md"))


@pytest.mark.parametrize("path", ESSENTIAL)
def test_an_agent_cannot_touch_an_essential_file(api, write, path):
    write("draft.md", "{}")
    base = {"base_version": 1, "note": "Test"}
    for operation, arguments in [
        ("write", {"path": path, "body": "{}"}),
        ("edit", {"path": path, "edits": [{"old": "a", "new": "b"}]}),
        ("delete_file", {"path": path}),
        ("move_file", {"path": path, "to": "b.md"}),
        ("move_file", {"path": "draft.md", "to": path}),
    ]:
        assert (
            api.refused("approval_required", operation, **base, **arguments)["proposal_kind"] == "file_change"
        )


@pytest.mark.parametrize("path", ["sites/shop/a.md", "Sites/shop/index.html", "sites/shop/a.css"])
def test_nothing_but_a_deploy_writes_under_sites(api, write, refused_write, path):
    write("a.md")
    refused_write("site_path", path)
    api.refused("site_path", "move_file", path="a.md", to=path, base_version=1, note="Test")
    api.refused("site_path", "delete_file", path=path, base_version=1, note="Test")
    api.refused("site_path", "propose", kind="file_change", path=path, body="a", base_version=0, note="Test")


def test_files_and_folders_keep_their_first_spelling(api, write):
    write("Notes/Plan.md")
    assert write("notes/plan.MD", "Other", 1)["path"] == "Notes/Plan.md"
    assert write("NOTES/Sub/b.md")["path"] == "Notes/Sub/b.md"
    assert api.ok("read", list="notes")["folders"] == ["Notes/Sub"]


def test_a_narrowed_agent_writes_only_in_its_departments_and_reads_all(make_api):
    api = make_api("Seller", departments=["sales"])
    new = {"body": "a", "base_version": 0, "note": "Test"}
    api.ok("write", path="departments/Sales/a.md", **new)
    api.ok("write", path="notes/a.md", **new)
    api.refused("forbidden", "write", path="departments/finance/a.md", **new)
    api.refused("forbidden", "propose", kind="file_change", path="departments/finance/goals.md", **new)
    api.refused(
        "forbidden", "move_file", path="notes/a.md", to="departments/new/a.md", base_version=1, note="Test"
    )
    assert api.ok("read", path="departments/finance/page.md")["body"] == "# Finance\n"


def test_a_department_comes_and_goes_with_its_files(api, write):
    write("departments/Legal/page.md", "# Affaires juridiques\n")
    assert {"id": "legal", "name": "Affaires juridiques"} in api.ok("briefing")["departments"]
    api.ok("delete_file", path="departments/legal/page.md", base_version=1, note="Test")
    assert "legal" not in str(api.ok("briefing")["departments"])


pieces = st.sampled_from(
    ["a", "B", "7", ".", "/", "-", "_", ".md", ".json", ".html", "é", " ", "\n", "templates/", "rules/"]
)
candidates = st.tuples(st.lists(pieces, max_size=7).map("".join), st.sampled_from([".md", ".html", ""])).map(
    "".join
)


@given(candidates)
def test_a_path_is_accepted_exactly_when_it_follows_the_rules(owner, path):
    *folders, name = path.split("/")
    endings = (".md", ".json", ".html") if path.startswith("templates/") else (".md", ".json")
    is_valid = (
        not re.search(r"[^A-Za-z0-9._/-]|\.\.", path)
        and all(part and part[0] != "." and part[-1] != "." for part in [*folders, name])
        and not any(folder.endswith((".md", ".json", ".html")) for folder in folders)
        and name.endswith(endings)
    )
    try:
        paths.check_writable(path)
    except Refusal as refusal:
        suggestion = refusal.details.get("suggestion", "a.md")
    else:
        suggestion = None
    assert (suggestion is None) == is_valid
    paths.check_writable(suggestion or path)


@given(st.sampled_from(ESSENTIAL), st.randoms())
def test_no_letter_case_makes_a_file_less_essential(refused_write, path, random):
    before = File.objects.count()
    refused_write("approval_required", "".join(random.choice([c.lower(), c.upper()]) for c in path))
    assert File.objects.count() == before
