"""What a script or a bookmark could name at commit bf4cc5e is still there. Never shorten the fixture."""

import inspect
import json
from pathlib import Path

from django.urls import get_resolver
from django.utils.module_loading import import_string

RELEASED = json.loads((Path(__file__).parent / "fixtures" / "released-names.json").read_text())


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def takes_the_released_calls(function, released):
    """In `released`, `*name` is keyword-only, `**name` stands for any keyword, and `name?` is optional."""
    signature = inspect.signature(function)
    every = [name for name in released if not name.startswith("**")]
    for given in (every, [name for name in every if not name.endswith("?")]):
        keywords = {name.strip("*?"): None for name in given if name.startswith("*")}
        positional = [name.strip("?") for name in given if not name.startswith("*")]
        try:
            signature.bind(*positional, **keywords)
            signature.bind(**dict.fromkeys(positional), **keywords)
        except TypeError:
            return False
    return True


def test_every_released_route_is_still_served():
    assert set(RELEASED["routes"]) - set(routes(get_resolver().url_patterns)) == set()


def test_released_models_keep_their_fields_and_functions_their_arguments():
    for path, names in RELEASED["python"].items():
        thing = import_string(path)
        if hasattr(thing, "_meta"):
            assert set(names.split()) <= {field.name for field in thing._meta.concrete_fields}, path
        else:
            assert takes_the_released_calls(thing, names.split()), path
