import os
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from dossier.search.local_model.process import LocalModel


def answer_to_a_stranger(model):
    with pytest.raises(HTTPError) as refusal:
        build_opener(ProxyHandler({})).open(f"{model.url}/embeddings", data=b"{}", timeout=60)
    with refusal.value as answer:
        return answer.code


def test_a_killed_model_starts_again_at_the_same_address_and_ends_with_the_server(tmp_path, caplog):
    chosen = {
        "CLASSEUR_EMBEDDINGS_MODEL": str(tmp_path),
        "CLASSEUR_EMBEDDINGS_KEY": "ours",
        "HF_HUB_OFFLINE": "1",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    with LocalModel(os.environ | chosen) as model:
        first = model.process
        assert answer_to_a_stranger(model) == 401

        first.kill()
        first.wait()

        assert answer_to_a_stranger(model) == 401
        assert model.process is not first
    assert model.process.returncode is not None
    assert caplog.text.count("is started again") == 1
