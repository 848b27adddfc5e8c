"""How often search puts the right file in the first three, by words and by meaning, and how fast.

    python -m benchmarks.search [FILES]

Needs the extra `meaning`, and downloads its model. DATABASE_URL selects PostgreSQL.
"""

import hashlib
import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import django
import yaml

from benchmarks.measuring import Target, print_table, progress

HANDBOOKS = Path(__file__).with_name("handbooks")
LEAST_SHARES = {"words": 57, "meaning": 68}
FILES, MOST_MILLISECONDS = 2000, 150
SECONDS_TO_INDEX = 900
# Of the default model.
DIMENSIONS = 384


def handbook(language: str) -> dict[str, dict]:
    return yaml.safe_load((HANDBOOKS / f"{language}.yaml").read_text(encoding="utf-8"))


def wait_for_meaning(api, server) -> None:
    for _second in range(SECONDS_TO_INDEX):
        if api.ok("read", search="ready")["meaning"] == "on":
            return
        time.sleep(1)
    raise SystemExit(f"Search by meaning never came on.\n{server.log.read_text()}")


def share_found(api, questions: list[tuple[str, str]], meaning: str) -> float:
    found = 0
    for question, path in questions:
        answer = api.ok("read", search=question)
        assert answer["meaning"] == meaning
        found += path in [result["path"] for result in answer["results"][:3]]
    return 100 * found / len(questions)


def quality(installation, language: str) -> list[Target]:
    """Among the starter files and help pages of a new company."""
    pages = handbook(language)
    questions = [(question, path) for path, page in pages.items() for question in page["questions"]]
    keywords = [(page["keyword"], path) for path, page in pages.items()]
    token, targets = installation.set_up(language), []
    for mode, least in LEAST_SHARES.items():
        progress(f"Asking in {language}, by {mode}")
        server = installation.serve("--workers", "1", *["--meaning"] * (mode == "meaning"))
        api = server.api(token)
        if mode == "words":
            for path, page in pages.items():
                api.ok("write", path=path, body=page["text"], base_version=0, note="Filled")
        else:
            wait_for_meaning(api, server)
        for kind, asked, bound in (("questions", questions, least), ("keywords", keywords, 100)):
            share = share_found(api, asked, "on" if mode == "meaning" else "off")
            targets.append(
                Target(f"{len(asked)} {kind}, {language}, by {mode}", share, bound, "%", at_least=True)
            )
        server.kill()
    return targets


def arbitrary_vector(text: str) -> list[int]:
    return [byte - 128 for byte in hashlib.shake_128(text.encode()).digest(DIMENSIONS)]


def speed(installation, files: int) -> Target:
    """The real model reads the questions. The files' vectors, which cost the same to compare, come from a
    stand-in: the model would take a quarter of an hour over them."""
    from benchmarks.servers import fill
    from dossier.search.local_model.process import DEFAULT_MODEL
    from tests.support.embeddings import StandInEndpoint

    with closing(StandInEndpoint()) as endpoint:
        endpoint.vector = arbitrary_vector
        installation.environment |= {
            "CLASSEUR_EMBEDDINGS_URL": endpoint.url,
            "CLASSEUR_EMBEDDINGS_MODEL": DEFAULT_MODEL,
        }
        token = fill(installation, "embedded_files", files).token
    del installation.environment["CLASSEUR_EMBEDDINGS_URL"]
    server = installation.serve("--meaning")
    api = server.api(token)
    wait_for_meaning(api, server)
    milliseconds = []
    for question in (question for page in handbook("fr").values() for question in page["questions"]):
        start = time.perf_counter()
        assert api.ok("read", search=question)["meaning"] == "on"
        milliseconds.append(1000 * (time.perf_counter() - start))
    return Target(
        f"a question by meaning, {files:,} files", statistics.median(milliseconds), MOST_MILLISECONDS, " ms"
    )


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.support.server import Installation  # needs Django set up

    targets = []
    with tempfile.TemporaryDirectory() as scratch:
        for language in ("fr", "en"):
            with closing(Installation(Path(scratch, language))) as installation:
                targets += quality(installation, language)
        with closing(Installation(Path(scratch, "speed"))) as installation:
            targets.append(speed(installation, int(sys.argv[1]) if sys.argv[1:] else FILES))
    heads = ["Measure", "Target", "Measured", "Result"]
    print_table(
        "The right file in the first three; median time.", heads, [target.row() for target in targets]
    )
    return int(not all(target.is_met for target in targets))


if __name__ == "__main__":
    sys.exit(main())
