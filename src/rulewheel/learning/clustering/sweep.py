"""Finding clusters that the index of keys, or the order of arrival, kept apart."""

import zlib
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulewheel.domain.clusters import Cluster
from rulewheel.domain.vectors import unpack

_DIMENSIONS = 256
_ROWS_AT_ONCE = 256
_NEIGHBOURS = 5
# Hashing blurs the cosine, and other evidence can raise it, so the net is cast wide.
_SLACK = 0.4

Matrix = NDArray[np.float32]


def near_pairs(
    clusters: Sequence[Cluster], changed: Collection[str], threshold: float
) -> list[tuple[str, str]]:
    """Pairs worth an exact look, each with a changed cluster in it, the nearest first."""
    scores: dict[tuple[str, str], float] = {}
    for members, matrix in _spaces(clusters):
        rows = [index for index, cluster in enumerate(members) if cluster.id in changed]
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            for row, cosines in zip(block, matrix[block] @ matrix.T, strict=True):
                cosines[row] = -1
                near = np.flatnonzero(cosines >= threshold - _SLACK)
                for column in near[np.argsort(-cosines[near], kind="stable")[:_NEIGHBOURS]]:
                    one, other = sorted((members[row].id, members[column].id))
                    score = round(float(cosines[column]), 3)
                    scores[one, other] = max(score, scores.get((one, other), 0))
    return sorted(scores, key=lambda pair: (-scores[pair], pair))


def _spaces(clusters: Sequence[Cluster]) -> Iterator[tuple[Sequence[Cluster], Matrix]]:
    """The features of all, and the embeddings of the remarks, model by model."""
    hashed = np.zeros((len(clusters), _DIMENSIONS), dtype=np.float32)
    embedded: dict[tuple[str, int], list[Cluster]] = {}
    for row, cluster in enumerate(clusters):
        for name, weight in cluster.centroid.features.items():
            code = zlib.crc32(name.encode())
            hashed[row, code % _DIMENSIONS] += weight if code >> 31 else -weight
        if cluster.centroid.family == "remark":
            for model, vector in cluster.centroid.vectors.items():
                embedded.setdefault((model, len(vector)), []).append(cluster)
    yield clusters, _unit_rows(hashed)
    for (model, _), members in embedded.items():
        vectors = [unpack(cluster.centroid.vectors[model]) for cluster in members]
        yield members, _unit_rows(np.array(vectors, dtype=np.float32))


def _unit_rows(matrix: Matrix) -> Matrix:
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
    return matrix
