"""What a daily batch would do in place of adding each correction as it comes.

It is given every advantage: the vectors are ready, and it stores nothing and drafts nothing.
"""

import zlib

import numpy as np
from sqlalchemy import select

from benchmarks import projects
from rulewheel.domain.edits import Edit
from rulewheel_projections.sql.schema import edits

DIMENSIONS = 384  # as many as MiniLM's
ROWS_AT_ONCE = 1000


def vectors_of(home):
    """Each edit's features, hashed."""
    with projects.opened(home) as deployment, deployment.database.reading() as connection:
        bodies = connection.execute(select(edits.c.body)).scalars().all()
    vectors = np.zeros((len(bodies), DIMENSIONS), dtype=np.float32)
    for vector, body in zip(vectors, bodies, strict=True):
        for name, weight in Edit.model_validate_json(body).features.items():
            code = zlib.crc32(name.encode())
            vector[code % DIMENSIONS] += weight if code >> 31 else -weight
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def recluster(vectors, threshold):
    """Each row's cluster: that of the first row that is as close as the threshold."""
    labels = np.arange(len(vectors))
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        stop = start + ROWS_AT_ONCE
        close = vectors[start:stop] @ vectors[:stop].T >= threshold
        for row, first in enumerate(close.argmax(axis=1), start):
            labels[row] = labels[first]
    return labels
