"""What a reader learns from each half of some public chat histories.

Usage: python -m benchmarks.read_chats CLONES WORK REPOSITORY...
The first run writes WORK/tasks.json for a reader, and every typed prompt to WORK/prompts.jsonl for
a separate full reading. Once WORK/answers.jsonl exists, the next writes WORK/proposals.jsonl: each
half's proposals in the order of the review, with what a first half's check stops in the second.
"""

import argparse
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.public_chats import chats_of
from rulewheel.domain.rules import RuleContent
from rulewheel.language.typed_text import typed_text
from rulewheel_app.agents.chat_messages import ChatPrompt
from rulewheel_app.services.review.replay.past import Past, read_chats
from rulewheel_app.services.review.replay.replay_checks import can_replay, replay
from rulewheel_app.sources.transcripts.chat_surroundings import Repository
from rulewheel_app.sources.transcripts.reader import Transcript
from tests.support.cli import Cli

_LONGEST_PROMPT = 700


def prompts_in(file: Path) -> list[ChatPrompt]:
    return [each for each in Transcript(file).messages() if isinstance(each, ChatPrompt)]


def halves_of(name: str, clones: Path) -> list[dict[Path, list[ChatPrompt]]]:
    """By the time of a chat's first prompt, with as many chats in each."""
    chats = [(file, said) for file in chats_of(name, clones) if (said := prompts_in(file))]
    chats.sort(key=lambda chat: str(chat[1][0].time))
    return [dict(chats[: len(chats) // 2]), dict(chats[len(chats) // 2 :])]


def collect(projects: dict[str, Cli], halves: dict[str, Any], work: Path) -> None:
    items, rows = [], []
    for key, cli in projects.items():
        cli.ok("import", "transcripts", *map(str, halves[key]))
        tasks = cli.ok("learn", "tasks", "--json").json
        items += [item | {"id": f"{key}/{item['id']}"} for item in tasks["items"]]
        typed = (typed_text(each.text) for said in halves[key].values() for each in said)
        distinct = dict.fromkeys(text[:_LONGEST_PROMPT] for text in typed if text)
        rows += [{"half": key, "text": text} for text in distinct]
        print(key, f"{len(distinct)} prompts, {len(cli.items('corrections'))} kept")
    (work / "tasks.json").write_text(json.dumps(tasks | {"items": items}, indent=1))
    write_lines(work / "prompts.jsonl", [{"n": n} | row for n, row in enumerate(rows, 1)])


def proposed(key: str, cli: Cli, answers: list[Any], later: list[Path]) -> Iterator[dict[str, Any]]:
    own = [row | {"id": row["id"].split("/")[1]} for row in answers if row["id"].startswith(key)]
    taken = cli.run("learn", "answer", "-", stdin="\n".join(map(json.dumps, own)))
    print(key, taken.stdout, taken.stderr)
    shown = cli.ok("review", stdin="s\n" * 1000).stdout
    items = sorted(cli.items("proposals"), key=lambda item: shown.index(f"Proposal {item['id']}"))
    past = Past(read_chats(later, Repository((), frozenset()), math.inf)[0])
    for item in items:
        content = RuleContent.model_validate(item)
        row = {"half": key} | {name: item[name] for name in ("statement", "cluster_size", "check")}
        if later and can_replay(content.check):
            row["later"] = replay([content], past, math.inf)[0].model_dump(mode="json")
        yield row


def write_lines(file: Path, rows: list[Any]) -> None:
    file.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="+")
    given = parser.parse_args()
    work = given.work.resolve()
    halves = {
        f"{name.partition('/')[2]}-{number}": half
        for name in given.names
        for number, half in enumerate(halves_of(name, given.clones.resolve()), 1)
    }
    projects = {key: Cli(work / key / "home", work / key / "work") for key in halves}
    if not (work / "answers.jsonl").exists():
        collect(projects, halves, work)
        return
    answers = list(map(json.loads, (work / "answers.jsonl").read_text().splitlines()))
    rows: list[dict[str, Any]] = []
    for key, cli in projects.items():
        rows += proposed(key, cli, answers, list(halves[f"{key[:-1]}2"]) * key.endswith("1"))
    write_lines(work / "proposals.jsonl", rows)


if __name__ == "__main__":
    main()
