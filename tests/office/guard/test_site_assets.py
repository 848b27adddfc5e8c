import random

import pytest

from office.guard import Policy, scan
from tests.office.guard.corpus import fill

CHANCE = random.Random(0)
KEY = fill("sk{{}}_live_{{alnum:24}}")


def coordinates(count):
    return " ".join(f"{CHANCE.randrange(100):02}" for _ in range(count))


def path():
    return "M2 2" + "".join(f"{CHANCE.choice('acls')}{coordinates(5)}" for _ in range(60))


ASSETS = {
    "icons": "".join(f'<path d="{path()}"/><polyline points="{coordinates(6)}"/>' for _ in range(10)),
    "style sheet": f""".a{{background:url("data:image/svg+xml,%3Cpath d='{path()}'/%3E")}}""" * 10,
    "script": f'if(a)s.push(["{path()}"]);e.key==="Enter"&&t.open(1e4);' * 10,
}


@pytest.mark.parametrize("name", ASSETS)
def test_drawings_and_minified_code_pass_but_hide_neither_key_nor_contact(name):
    asset = ASSETS[name]

    findings = scan(f'{asset}"{KEY}"{asset}"06 39 98 12 47"{asset}"odile@postwren.fr"{asset}', Policy())

    assert [finding.value for finding in findings] == [KEY, "+33639981247", "odile@postwren.fr"]
