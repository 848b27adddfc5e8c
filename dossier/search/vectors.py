"""Vectors as bytes, and their arithmetic, with the standard library alone: workers load no NumPy."""

import math
import struct
from collections.abc import Sequence

Vector = Sequence[float]
Bytes = bytes | memoryview


def packed(vector: Vector) -> bytes:
    """Half precision, which changes no ranking."""
    return struct.pack(f"<{len(vector)}e", *vector)


def unpacked(vectors: Bytes, dimensions: int) -> list[Vector]:
    return list(struct.iter_unpack(f"<{dimensions}e", vectors))


def similarity(one: Vector, other: Vector) -> float:
    """The cosine of two vectors of length 1, through the one product that Python 3.11 works out in C."""
    return 1 - math.dist(one, other) ** 2 / 2


def signs_of(vector: Vector) -> bytes:
    """One bit a dimension: enough to tell which few vectors are worth comparing in full."""
    return _bits([value > 0 for value in vector])


class SignMatcher:
    """Counts where a passage's signs differ from the question's, in the dimensions that weigh most in it."""

    def __init__(self, question: Vector) -> None:
        median = sorted(map(abs, question))[len(question) // 2]
        signs = signs_of(question)
        self.size, self.signs = len(signs), int.from_bytes(signs)
        self.weighty = int.from_bytes(_bits([abs(value) >= median and value != 0 for value in question]))

    def fewest_differences(self, signs: Bytes) -> int:
        return min(
            ((int.from_bytes(signs[start : start + self.size]) ^ self.signs) & self.weighty).bit_count()
            for start in range(0, len(signs), self.size)
        )


def _bits(flags: list[bool]) -> bytes:
    return int("".join("01"[flag] for flag in flags), 2).to_bytes(math.ceil(len(flags) / 8))
