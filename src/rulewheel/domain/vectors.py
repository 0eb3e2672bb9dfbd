"""Embeddings as they are recorded, and as numbers.

numpy is imported late: every command loads the clusters' types, and few compare vectors.
"""

import base64
from collections.abc import Sequence
from math import sqrt
from typing import TYPE_CHECKING

from rulewheel.domain.edits import Embedding

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vector = NDArray[np.float64]


def pack(model: str, numbers: "Sequence[float] | Vector") -> Embedding:
    import numpy as np

    data = np.asarray(numbers, dtype="<f2").tobytes()
    return Embedding(model=model, vector=base64.b64encode(data).decode())


def unpack(vector: str) -> "Vector":
    import numpy as np

    return np.frombuffer(base64.b64decode(vector), dtype="<f2").astype(np.float64)


def cosine(one: "Vector", other: "Vector") -> float | None:
    """None where a server gave two different models one name."""
    scale = sqrt(one @ one) * sqrt(other @ other)
    return round(float(one @ other) / scale, 4) if one.shape == other.shape and scale else None
