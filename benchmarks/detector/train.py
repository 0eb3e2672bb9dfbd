"""Fit the detector, or cross-validate it by source.

python -m benchmarks.detector.train PROMPTS.jsonl [--write] [--apart SOURCE...]

Each line of the file has `text`, `correction`, `source` and `after_edit`, and may have `durable`.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.detector.fitting import WRITTEN, Prompt, fit
from rulewheel.language.detector import model as shipped
from rulewheel.language.detector.score import Detection, detect

_EXAMPLES = Path(__file__).parent / "examples"


def load(path: Path) -> list[Prompt]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    real = [
        Prompt(
            r["text"], r["correction"], r["source"], bool(r["after_edit"]), r.get("durable", False)
        )
        for r in rows
    ]
    return real + [
        Prompt(line, name == "corrections", WRITTEN)
        for name in ("corrections", "others")
        for line in (_EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    ]


def cross_validate(prompts: Sequence[Prompt]) -> list[tuple[Prompt, Detection]]:
    """Neither the weights nor the threshold that judge a source have seen it."""
    outcomes = []
    for source in sorted({prompt.source for prompt in prompts} - {WRITTEN}):
        model = fit([prompt for prompt in prompts if prompt.source != source])
        outcomes += [
            (prompt, detect(prompt.text, after_edit=prompt.after_edit, model=model))
            for prompt in prompts
            if prompt.source == source
        ]
    return outcomes


def report(name: str, outcomes: Sequence[tuple[Prompt, Detection]]) -> None:
    true = sum(prompt.correction for prompt, _ in outcomes)
    found = sum(detected.correction for _, detected in outcomes)
    both = sum(prompt.correction and detected.correction for prompt, detected in outcomes)
    print(
        f"{name}: {len(outcomes)} prompts, {true} corrections. Precision {both / (found or 1):.2f},"
        f" recall {both / (true or 1):.2f}, F1 {2 * both / (true + found or 1):.2f}"
    )
    kept = [prompt for prompt, detected in outcomes if detected.worth_reading]
    lasting = sum(prompt.durable for prompt, _ in outcomes)
    print(
        f"  Kept for a reader: {len(kept) / len(outcomes):.2f} of the prompts,"
        f" {sum(prompt.correction for prompt in kept)} of {true} corrections,"
        f" {sum(prompt.durable for prompt in kept)} of {lasting} lasting preferences"
    )


def write(model: shipped.Model) -> None:
    folder, fields = Path(shipped.__file__).parent, dict(vars(model))
    (folder / shipped.WORDING_FILE).write_bytes(fields.pop("wording"))
    (folder / shipped.SIGNALS_FILE).write_text(json.dumps(fields, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the detector, or cross-validate it.")
    parser.add_argument("prompts", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    parser.add_argument("--apart", nargs="+", default=[], help="also report these sources alone")
    arguments = parser.parse_args()
    prompts = load(arguments.prompts)
    if arguments.write:
        write(fit(prompts))
        return
    outcomes = cross_validate(prompts)
    report("All sources", outcomes)
    if apart := tuple(arguments.apart):
        report("Set apart", [one for one in outcomes if one[0].source.startswith(apart)])
        report("The rest", [one for one in outcomes if not one[0].source.startswith(apart)])


if __name__ == "__main__":
    main()
