"""Embeddings as they are recorded, and as numbers."""

import base64
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rulewheel.edits import Embedding

Vector = NDArray[np.float64]


def pack(model: str, numbers: Sequence[float] | Vector) -> Embedding:
    data = np.asarray(numbers, dtype="<f2").tobytes()
    return Embedding(model=model, vector=base64.b64encode(data).decode())


def unpack(vector: str) -> Vector:
    return np.frombuffer(base64.b64decode(vector), dtype="<f2").astype(np.float64)


def cosine(one: Vector, other: Vector) -> float | None:
    """None where a server gave two different models one name."""
    scale = float(np.linalg.norm(one) * np.linalg.norm(other))
    return round(float(one @ other) / scale, 4) if one.shape == other.shape and scale else None
