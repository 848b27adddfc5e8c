import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po

PROJECT = Path(__file__).parents[1]
CATALOGUE = Path("locale/fr/LC_MESSAGES/django.po")


def messages(path, read=read_po):
    with path.open("rb") as file:
        return [message for message in read(file) if message.id]


def name(message):
    context = message.context.decode() if isinstance(message.context, bytes) else message.context
    return context, message.id[0] if message.pluralizable else message.id


def forms(message):
    return list(message.string) if message.pluralizable else [message.string]


def test_every_string_in_the_source_has_its_french(tmp_path):
    if not shutil.which("xgettext"):
        (pytest.fail if os.environ.get("REQUIRE_TEST_TOOLS") else pytest.skip)(
            "No gettext on PATH: finding the strings needs it."
        )
    for package in PROJECT.glob("*/__init__.py"):
        if package.parent.name not in ("tests", "benchmarks"):
            shutil.copytree(
                package.parent, tmp_path / package.parent.name, ignore=shutil.ignore_patterns("locale")
            )
    (tmp_path / "locale").mkdir()
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": ""}
    subprocess.run(
        [sys.executable, "-m", "django", "makemessages", "-l", "fr"],
        cwd=tmp_path,
        env=environment,
        check=True,
    )
    done = [
        message
        for message in messages(PROJECT / "classeur" / CATALOGUE)
        if all(forms(message)) and not message.fuzzy
    ]
    assert set(map(name, messages(tmp_path / CATALOGUE))) == set(map(name, done))


def test_the_compiled_catalogue_is_up_to_date():
    source = PROJECT / "classeur" / CATALOGUE
    compiled = messages(source.with_suffix(".mo"), read_mo)
    assert {name(message): forms(message) for message in compiled} == {
        name(message): forms(message) for message in messages(source)
    }
