import pytest

from dossier.link_syntax import links_in, path_from, rewrite_links, target_from


@pytest.mark.parametrize(
    ("text", "rewritten", "target"),
    [
        ("[a](Prix%20%C3%A9t%C3%A9%20(2).md#haut)", "[a](new.md#haut)", "Prix été (2).md"),
        ('[`a` [b]](<x y.md> "mention")', '[`a` [b]](<new.md> "mention")', "x y.md"),
        ("![a](x y.md)", "![a](new.md)", "x y.md"),
        ("[a]: x.md", "[a]: new.md", "x.md"),
        ('{% content-ref url="x.md" %}', '{% content-ref url="new.md" %}', "x.md"),
        ("[[Prix été]]", "[Prix été](new.md)", "Prix été"),
        ("| [[x#En haut\\|voir]] |", "| [voir](new.md#En%20haut) |", "x"),
        ("`a` ![[x]] `b`", "`a` [x](new.md) `b`", "x"),
        ("- a\n\n    - [[x]]", "- a\n\n    - [x](new.md)", "x"),
        ("```\na\n```\n[[x]]", "```\na\n```\n[x](new.md)", "x"),
    ],
)
def test_a_link_is_found_and_rewritten(text, rewritten, target):
    assert [link.target for link in links_in(text)] == [target]
    assert rewrite_links(text, lambda link: "new.md") == rewritten
    assert rewrite_links(text, lambda link: None) == text


@pytest.mark.parametrize(
    "text",
    [
        "`[[x]]`",
        "``a ` [a](x.md)``",
        "````\n```\n[[x]]\n````",
        "> ~~~\n> [[x]]",
        "Code:\n\n    [[x]]",
        "\\[a](x.md)",
        "---\nup: '[[x]]'\n---\n",
    ],
)
def test_code_holds_no_link(text):
    assert list(links_in(text)) == []


def test_an_address_is_told_from_a_path():
    links = links_in("[a](https://example.org/a.md) [b](Note:%20b.md) [[c:d]]")
    assert [link.is_address for link in links] == [True, False, False]


def test_targets_and_paths_answer_each_other():
    assert target_from("a/b/c.md", "a/d.md") == "../d.md"
    assert path_from("a/b/c.md", "../d.md") == path_from("a/b/c.md", "/a/d.md") == "a/d.md"
