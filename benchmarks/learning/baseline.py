"""Clustering by embeddings alone: MiniLM's cosine of the changed tokens, and no structure.

It is given Rulewheel's own splitting into edits, without which it finds next to nothing.
"""

import numpy as np

from rulewheel.domain.clusters import Thresholds
from rulewheel.domain.corrections import FileChange
from rulewheel.learning.splitting.edits import split
from rulewheel_app.models.minilm import MiniLM


def embedding_clusters(rows):
    """Each edit joins the nearest centre that is near enough, as it arrives."""
    model, thresholds = MiniLM(), Thresholds()
    centres, members = [], []
    for row in rows:
        edits = split(FileChange(path=row["path"], before=row["before"], after=row["after"]))
        for vector in map(np.array, model.embed([edit.gist for edit in edits])):
            cosines = [c @ vector / np.linalg.norm(c) / np.linalg.norm(vector) for c in centres]
            if cosines and max(cosines) >= thresholds.similarity:
                nearest = int(np.argmax(cosines))
                centres[nearest] += vector
                members[nearest].add(row["id"])
            else:
                centres.append(vector)
                members.append({row["id"]})
    ripe = [ids for ids in members if len(ids) >= thresholds.min_corrections]
    return [{"id": number, "correction_ids": sorted(ids)} for number, ids in enumerate(ripe)]
