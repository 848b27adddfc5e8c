"""Vectors as bytes, and their arithmetic, with the standard library alone: workers load no NumPy."""

import math
import struct
from collections.abc import Sequence

Vector = Sequence[float]
Bytes = bytes | memoryview


# A packed vector is its length, then a byte for each dimension, in which _ZERO stands for 0.
_LENGTH = struct.Struct("<f")
_ZERO, _LARGEST = 128, 127


def packed(vector: Vector) -> bytes:
    scale = _LARGEST / (max(map(abs, vector)) or 1)
    steps = [round(value * scale) for value in vector]
    return _LENGTH.pack(math.hypot(*steps)) + bytes(step + _ZERO for step in steps)


def dimensions_of(vector: bytes) -> int:
    return len(vector) - _LENGTH.size


def split(vectors: Bytes, dimensions: int) -> list[bytes]:
    return [vector for (vector,) in struct.iter_unpack(f"{_LENGTH.size + dimensions}s", vectors)]


def signs_of(vector: bytes) -> bytes:
    """One bit a dimension: enough to tell which vectors are worth comparing in full."""
    return _bits([step > _ZERO for step in vector[_LENGTH.size :]])


class Question:
    """A vector of length 1, ready to be compared with many."""

    def __init__(self, vector: Vector) -> None:
        self.dimensions = len(vector)
        self.point = tuple(value * _LARGEST + _ZERO for value in vector)
        signs = signs_of(packed(vector))
        self.signs_size, self.signs = len(signs), int.from_bytes(signs)
        median = sorted(map(abs, vector))[len(vector) // 2]
        self.weighty = int.from_bytes(_bits([abs(value) >= median and value != 0 for value in vector]))

    def fewest_differences(self, signs: Bytes) -> int:
        """Between its signs and any one passage's, in the dimensions that weigh most in it."""
        return min(
            ((int.from_bytes(passage) ^ self.signs) & self.weighty).bit_count()
            for (passage,) in struct.iter_unpack(f"{self.signs_size}s", signs)
        )

    def cosines(self, vectors: Bytes) -> list[float]:
        """By the law of cosines: Python 3.11 works a distance out in C, and has no dot product."""
        return [
            (_LARGEST**2 + length**2 - math.dist(self.point, steps) ** 2) / (2 * _LARGEST * length)
            if length
            else 0
            for length, steps in struct.iter_unpack(f"{_LENGTH.format}{self.dimensions}s", vectors)
        ]


def _bits(flags: list[bool]) -> bytes:
    return int("".join("01"[flag] for flag in flags), 2).to_bytes(math.ceil(len(flags) / 8))
