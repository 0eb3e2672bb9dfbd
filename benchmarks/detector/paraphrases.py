"""How well remarks cluster: python -m benchmarks.detector.paraphrases

Each paragraph of the examples says one thing in several ways.
"""

from itertools import combinations
from pathlib import Path

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.clusters import Thresholds
from rulewheel.domain.corrections import Remark
from rulewheel.domain.vectors import pack
from rulewheel.learning.clustering.similarity import similarity
from rulewheel.learning.splitting.spoken_edits import spoken_edit
from rulewheel_app.models.minilm import MiniLM


def main() -> None:
    text = (Path(__file__).parent / "examples" / "paraphrases.txt").read_text(encoding="utf-8")
    model, remarks = MiniLM(), []
    for lesson, paragraph in enumerate(text.split("\n\n")):
        for line in paragraph.splitlines():
            edit = spoken_edit(Remark(text=line))
            embedding = pack(model.name, model.embed([edit.gist])[0])
            remarks.append((lesson, Centroid.of(edit.model_copy(update={"embedding": embedding}))))
    joined: dict[bool, list[bool]] = {True: [], False: []}
    for (ours, one), (theirs, other) in combinations(remarks, 2):
        joined[ours == theirs].append(similarity(one, other) >= Thresholds().similarity)
    for same, name in ((True, "paraphrases"), (False, "different remarks")):
        print(f"{sum(joined[same])} of {len(joined[same])} pairs of {name} join")


if __name__ == "__main__":
    main()
