import pytest

from dossier import reading


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"path": "a.md", "list": "/"},
        {"list": "a", "search": "a"},
        {"list": "/", "offset": 0},
        {"search": "a", "version": 1},
        {"list": "/", "cursor": "nonsense"},
        {"search": "a", "cursor": "WyJhIl0"},
    ],
)
def test_read_takes_exactly_one_mode_and_its_own_options(api, arguments):
    api.refused("invalid_arguments", "read", **arguments)


def test_an_empty_mode_beside_another_is_absent(api):
    assert api.ok("read", path="company.json", list="", search="")["essential"] is True


def test_paging_never_splits_or_loses_a_character(api, write):
    body = "a" * 19_999 + "😀e\u0301" + "œ\n" * 10_000
    write("a.md", body)
    pages, offset = [], 0
    while offset is not None:
        page = api.ok("read", path="a.md", offset=offset)
        pages.append(page["body"])
        offset = page["next_offset"]
    assert [len(page) for page in pages] == [20_000, 20_000, 2]
    assert "".join(pages) == body


@pytest.mark.parametrize("root", ["/", ".", "", True])
def test_the_root_has_several_names(api, root):
    listing = api.ok("read", list=root)
    assert (listing["folders"], listing["files"][0]["path"]) == (["departments"], "company.json")


def test_a_list_gives_every_file_below_and_the_direct_folders(api, write):
    for path in ["a/z.md", "a/B/c/d.md", "a/gone/e.md", "a-b/f.md", "a0/g.md", "a.md"]:
        write(path)
    api.ok("delete_file", path="a/gone/e.md", base_version=1, note="Test")
    listing = api.ok("read", list="A/")
    assert [file["path"] for file in listing["files"]] == ["a/B/c/d.md", "a/z.md"]
    assert listing["folders"] == ["a/B"]


def test_a_list_gives_every_file_once_while_others_write(api, write):
    paths = [f"n/m{number:03}.md" for number in range(reading.LIST_PAGE + 5)]
    for path in paths:
        write(path)
    first = api.ok("read", list="n")
    write("n/a.md")
    second = api.ok("read", list="n", cursor=first["next_cursor"])
    assert [file["path"] for file in first["files"] + second["files"]] == paths
    assert second["next_cursor"] is None
