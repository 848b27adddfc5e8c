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
KINDS = ("keywords", "questions", "reworded questions")
# In percent. Reworded questions have no target: they share next to no word with their page.
LEAST_SHARES = {
    ("keywords", "words"): 100,
    ("keywords", "meaning"): 100,
    ("questions", "words"): 57,
    ("questions", "meaning"): 68,
}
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


def asked(language: str, kind: str) -> list[tuple[str, str]]:
    return [(question, path) for path, page in handbook(language).items() for question in page[kind]]


def share_found(api, questions: list[tuple[str, str]], mode: str) -> float:
    found = 0
    for question, path in questions:
        answer = api.ok("read", search=question)
        assert answer["meaning"] == ("on" if mode == "meaning" else "off")
        found += path in [result["path"] for result in answer["results"][:3]]
    return 100 * found / len(questions)


def quality(installation, language: str) -> dict[tuple[str, str], float]:
    """By kind and mode, among the starter files and help pages of a new company."""
    token, shares = installation.set_up(language), {}
    for mode in ("words", "meaning"):
        progress(f"Asking in {language}, by {mode}")
        server = installation.serve("--workers", "1", *(["--meaning"] if mode == "meaning" else []))
        api = server.api(token)
        if mode == "words":
            for path, page in handbook(language).items():
                api.ok("write", path=path, body=page["text"], base_version=0, note="Filled")
        else:
            wait_for_meaning(api, server)
        shares |= {(kind, mode): share_found(api, asked(language, kind), mode) for kind in KINDS}
        server.kill()
    return shares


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
    for question, _path in asked("fr", "questions"):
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

    rows, targets = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for language in ("fr", "en"):
            with closing(Installation(Path(scratch, language))) as installation:
                shares = quality(installation, language)
            for kind in KINDS:
                label = f"{len(asked(language, kind))} {kind}, {language}"
                rows.append([label, f"{shares[kind, 'words']:.0f}%", f"{shares[kind, 'meaning']:.0f}%"])
            targets += [
                Target(f"{kind}, {language}, by {mode}", shares[kind, mode], least, "%", at_least=True)
                for (kind, mode), least in LEAST_SHARES.items()
            ]
        with closing(Installation(Path(scratch, "speed"))) as installation:
            targets.append(speed(installation, int(sys.argv[1]) if sys.argv[1:] else FILES))
    print_table("The right file is in the first three.", ["Asked", "By words", "By meaning"], rows)
    print_table("Targets.", ["Measure", "Target", "Measured", "Result"], [target.row() for target in targets])
    return int(not all(target.is_met for target in targets))


if __name__ == "__main__":
    sys.exit(main())
