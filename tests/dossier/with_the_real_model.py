"""Run by .ci/run, and not by `make test`: it needs the extra `meaning`, and downloads the model."""

import time
from pathlib import Path

import pytest

from benchmarks.search import LEAST_SHARES, quality, wait_for_meaning
from dossier.search.local_model.encoder import Encoder
from dossier.search.local_model.process import DEFAULT_MODEL

# The first numbers of each vector, as PyTorch and transformers work them out.
REFERENCE = {
    "Le four est en panne.": [0.0261, 0.042, 0.0156, 0.0382, -0.0086, 0.0193],
    "陶芸教室の予約について 🏺 ☃\n\n# Titre  x": [0.0215, 0.0039, -0.0232, 0.0769, 0.0655, -0.0313],
    "word " * 900: [0.0063, 0.0284, 0.0298, 0.0479, -0.0154, -0.0219],
}


def test_the_encoder_gives_the_vectors_of_the_reference_implementation():
    encoder = Encoder(DEFAULT_MODEL)
    for text, start in REFERENCE.items():
        assert encoder.encode(text)[:6] == pytest.approx(start, abs=0.001)


@pytest.mark.parametrize("language", ["fr", "en"])
def test_meaning_finds_what_words_miss_and_keeps_every_keyword(installation, language):
    shares = quality(installation, language)
    assert [case for case, least in LEAST_SHARES.items() if shares[case] < least] == []
    assert shares["reworded questions", "meaning"] > max(60, shares["reworded questions", "words"])


def test_the_model_has_one_process_which_ends_with_a_killed_server(installation):
    token = installation.set_up()
    server = installation.serve("--meaning")
    try:
        wait_for_meaning(server.api(token), server)
        maps = {pid: Path(f"/proc/{pid}/maps") for pid in server.workers()}
        (model,) = [path for path in maps.values() if "numpy" in path.read_text()]
    finally:
        server.process.kill()
    for _ in range(300):
        if not is_running(model):
            break
        time.sleep(0.1)
    assert not is_running(model)


def is_running(maps):
    """A process that has ended may linger unreaped, with no memory."""
    try:
        return bool(maps.read_text())
    except OSError:
        return False
