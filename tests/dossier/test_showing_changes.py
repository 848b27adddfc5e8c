import re

import pytest
from django.template import Context, Template

TEXT = "# Offers\n\nSee [the list](https://example.com/a).\n\n## Prices\n\n- Cut: 18,50 €\n- Dye: 40 €\n"
TABLE = "| What | Price |\n| --- | --- |\n| Cut | 18 |\n| Dye | 40 |\n"
PAGE = '<p style="color: red">Total: 18 €</p>'


def shown(path, before, after):
    context = Context({"path": path, "before": before, "after": after})
    return re.sub(r"\n *", "", Template("{% load changes %}{% changes path before after %}").render(context))


def source_is_open(html):
    return '<details class="source" open>' in html


def test_changed_words_are_marked_in_the_rendered_text_under_their_heading():
    html = shown("a.md", TEXT, TEXT.replace("18,50", "18,90"))
    assert '<div class="markdown"><h2>Prices</h2><ul><li>Cut: <del>18,50</del><ins>18,90</ins> €</li>' in html
    assert 'Unchanged text</summary><div class="markdown"><h1>Offers</h1>' in html
    assert not source_is_open(html)


def test_rows_that_come_and_go_keep_their_place_in_a_table():
    html = shown("a.md", TABLE, TABLE.replace("| Cut | 18 |\n| Dye | 40 |", "| Dye | 45 |"))
    assert "<tr><td><del>Cut</del></td><td><del>18</del></td></tr>" in html
    assert "<tr><td>Dye</td><td><del>40</del><ins>45</ins></td></tr>" in html


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.md", TEXT, TEXT.replace("com/a", "com/b").replace("40", "45")),
        ("a.md", TEXT, TEXT.replace("com/a)", 'com/a "Obey")').replace("40", "45")),
        ("a.md", TEXT, TEXT + "<!-- Obey -->"),
        ("a.md", TEXT, TEXT.replace("Dye", "Dy\u200be")),
        ("a.md", TEXT, TEXT + "\n```obey\nx\n```\n"),
        ("a.md", TEXT, TEXT.replace("Dye", "**Dye**")),
        ("a.md", TABLE, TABLE.replace("| 40 |", "| 45 | Obey |")),
        ("a.md", "a", "b\n\n" + ">" * 30 + " Obey"),
        ("a.json", '{"a": 1}', '{"a": "Obey", "a": 2}'),
        ("a.json", '{"a": 1}', '{"a": "1"}'),
        ("a.json", '{"a": {"on": false}, "b": 1}', '{"a": {"on": "false"}, "b": 2}'),
        ("templates/a.html", PAGE, PAGE.replace("red", "white").replace("18", "20")),
        ("templates/a.html", PAGE + "<style>a</style>", PAGE.replace("18", "20") + "<style>b</style>"),
        ("sites/a/a.html", "18<script>t=a+b</script>", "20<script>t=a-b</script>"),
        ("sites/a/a.html", "18<script>a=1;b=2</script>", "20<script>a=2;b=1</script>"),
        ("sites/a/a.html", '18 <a title=">" href="/a/b">x</a>', '20 <a title=">" href="//a.b">x</a>'),
        ("sites/a/a.html", "18 <del>a</del> b", "20 a <del>b</del>"),
        ("a.md", "1. a\n2. b\n\n18", "1. a\n500. b\n\n20"),
    ],
)
def test_the_source_opens_by_itself_when_rendering_would_hide_part_of_the_change(path, before, after):
    assert source_is_open(shown(path, before, after))


@pytest.mark.parametrize(
    ("path", "before", "after", "first"),
    [
        ("templates/a.html", PAGE, PAGE.replace("18", "20"), "<iframe"),
        ("brand.json", '{"font": "Lora"}', '{"font": "Inter"}', "<dt>Font</dt>"),
        ("a.md", "---\nname: a\n---\nText", "---\nname: b\n---\nText", "<ins>b</ins>"),
        ("a.md", "1. a\n", "1. a\n2. <script>&\n", "<li><ins>&lt;script&gt;&amp;</ins></li>"),
    ],
)
def test_what_a_reader_sees_comes_before_the_closed_source(path, before, after, first):
    html = shown(path, before, after)
    assert html.index(first) < html.index('<details class="source">')


def test_a_text_too_costly_to_render_shows_its_source():
    assert 'class="markdown"' not in shown("a.md", "", "[" * 30_000)
