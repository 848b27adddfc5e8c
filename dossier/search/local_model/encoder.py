"""Runs an XLM-RoBERTa sentence model with NumPy, since PyTorch would take gigabytes for these few lines."""

import json
from pathlib import Path

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16, in which the weights come)
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

FILES = CONFIG, POOLING, WEIGHTS, VOCABULARY = (
    "config.json",
    "1_Pooling/config.json",
    "model.safetensors",
    "sentencepiece.bpe.model",
)
WORD_TABLE = "embeddings.word_embeddings.weight"
# The model puts its own tokens first, which moves SentencePiece's numbers up by one.
START, END, UNKNOWN = 0, 2, 3
FIRST_POSITION = 2

Array = NDArray[np.float32]


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a folder, or a name on Hugging Face."""
        folder = Path(model if Path(model).is_dir() else snapshot_download(model, allow_patterns=list(FILES)))
        self.config = json.loads((folder / CONFIG).read_text())
        if self.config["model_type"] != "xlm-roberta":
            raise ValueError(f"{model} is not an XLM-RoBERTa model")
        self.takes_the_mean = json.loads((folder / POOLING).read_text())["pooling_mode_mean_tokens"]
        self.pieces = SentencePieceProcessor(model_file=str(folder / VOCABULARY))
        self.file = safe_open(folder / WEIGHTS, framework="numpy")
        # Nine tenths of the file: it stays on disk, and only the rows of words that are met get read.
        self.word_table = self.file.get_slice(WORD_TABLE)
        names = set(self.file.keys()) - {WORD_TABLE}
        self.weights: dict[str, Array] = {
            name: self.file.get_tensor(name).astype(np.float32) for name in names
        }

    def encode(self, text: str) -> list[float]:
        states = self._embedded(text)
        for number in range(self.config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{number}")
        vector = states.mean(axis=0) if self.takes_the_mean else states[0]
        return [float(value) for value in vector / np.linalg.norm(vector)]

    def _embedded(self, text: str) -> Array:
        positions = self.weights["embeddings.position_embeddings.weight"][FIRST_POSITION:]
        pieces = self.pieces.encode(text)[: len(positions) - 2]
        tokens = [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]
        words = np.concatenate([self.word_table[token : token + 1] for token in tokens]).astype(np.float32)
        kind = self.weights["embeddings.token_type_embeddings.weight"][0]
        return self._normalised(words + positions[: len(tokens)] + kind, "embeddings.LayerNorm")

    def _layer(self, states: Array, name: str) -> Array:
        attended = self._dense(
            self._attention(states, f"{name}.attention.self"), f"{name}.attention.output.dense"
        )
        states = self._normalised(states + attended, f"{name}.attention.output.LayerNorm")
        widened = _gelu(self._dense(states, f"{name}.intermediate.dense"))
        return self._normalised(
            states + self._dense(widened, f"{name}.output.dense"), f"{name}.output.LayerNorm"
        )

    def _attention(self, states: Array, name: str) -> Array:
        by_head = (len(states), self.config["num_attention_heads"], -1)
        queries, keys, values = (
            self._dense(states, f"{name}.{part}").reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = (queries / queries.shape[-1] ** 0.5) @ keys.swapaxes(1, 2)
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        mixed: Array = (scores @ values) / scores.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _dense(self, states: Array, name: str) -> Array:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalised(self, states: Array, name: str) -> Array:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        standard: Array = (states - states.mean(axis=-1, keepdims=True)) / spread
        return standard * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


def _gelu(states: Array) -> Array:
    """The usual approximation, as NumPy has no erf."""
    gate: Array = np.tanh(states * (0.7978846 + 0.0356774 * states * states))
    return states * (gate + 1) / 2
