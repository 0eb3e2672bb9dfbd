"""How well rules are sorted into lessons: python -m benchmarks.lessons.run

Each paragraph of the examples says one thing in several ways, and its neighbours nearly do.
"""

import random
import time
from itertools import combinations
from pathlib import Path

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.vectors import pack
from rulewheel.learning.comparing.lesson_groups import lessons_among
from rulewheel.learning.comparing.lesson_likeness import Teaching
from rulewheel_app.models.minilm import MiniLM

HERE = Path(__file__).parent


def teaching(statement: str, vector: list[float] | None) -> Teaching:
    vectors = {"model": pack("model", vector).vector} if vector else {}
    return Teaching(RuleContent(statement=statement, check=Guidance()), vectors)


def score(file: Path, model: MiniLM | None) -> str:
    paragraphs = enumerate(file.read_text(encoding="utf-8").split("\n\n"))
    said = [(lesson, line) for lesson, paragraph in paragraphs for line in paragraph.splitlines()]
    teachings = [teaching(line, model.embed([line])[0] if model else None) for _, line in said]
    found = {pair for group in lessons_among(teachings) for pair in combinations(group, 2)}
    pairs = set(combinations(range(len(said)), 2))
    same = {(one, other) for one, other in pairs if said[one][0] == said[other][0]}
    wrong = "".join(f"\n  {said[a][1]} / {said[b][1]}" for a, b in sorted(found - same))
    return (
        f"{len(found & same)} of {len(same)} pairs of paraphrases join, "
        f"and {len(found - same)} of {len(pairs - same)} others{wrong}"
    )


def seconds_for(count: int) -> float:
    chance, words = random.Random(0), (HERE / "guiding.txt").read_text(encoding="utf-8").split()
    teachings = [
        teaching(" ".join(chance.sample(words, 8)), [chance.gauss(0, 1) for _ in range(384)])
        for _ in range(count)
    ]
    start = time.process_time()
    lessons_among(teachings)
    return time.process_time() - start


def main() -> None:
    for name in ("guiding", "held_out"):
        for model in (MiniLM(), None):
            print(f"{name}, {'MiniLM' if model else 'words'}: {score(HERE / f'{name}.txt', model)}")
    for count in (1000, 10_000, 20_000):
        print(f"{count:,} rules: {seconds_for(count):.1f} s of CPU")


if __name__ == "__main__":
    main()
