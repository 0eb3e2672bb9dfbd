"""Twenty common rules about conduct, replayed on public chats.

Usage: python -m benchmarks.conduct_replay FOLDER [--half 0|1] [--stops FILE]
The repositories are cloned into FOLDER once. Whether a stop is wrong is left to the reader.
"""

import argparse
import json
import math
import zlib
from collections import Counter
from pathlib import Path

import yaml

from benchmarks.histories import cloned
from benchmarks.measuring import print_head, print_row
from benchmarks.public_chats import COMMITS, chats_of
from rulewheel.domain.rules import RuleContent
from rulewheel_app.repo.git import git_paths
from rulewheel_app.services.review.replay.past import Past, read_chats
from rulewheel_app.services.review.replay.replay_checks import replay
from rulewheel_app.sources.transcripts.chat_surroundings import Repository


def rules() -> list[RuleContent]:
    written = yaml.safe_load(Path(__file__).with_name("conduct_rules.yaml").read_text())
    return [RuleContent.model_validate(rule) for rule in written]


def past_in(name: str, folder: Path, half: int | None = None) -> Past:
    """A chat's half comes from its file's name."""
    files = [f for f in chats_of(name, folder) if half in (None, zlib.crc32(f.name.encode()) % 2)]
    paths = git_paths(cloned(name, folder), "ls-tree", "-r", "--name-only", "HEAD")
    return Past(read_chats(files, Repository((), frozenset(paths)), math.inf)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="Both by default.")
    parser.add_argument("--stops", type=Path, help="Write every stop there, as JSON Lines.")
    arguments, contents, stops = parser.parse_args(), rules(), []
    print_head("Repository", "Chats", "Actions", "Stops")
    for name in COMMITS:
        past = past_in(name, arguments.folder.resolve(), arguments.half)
        results = replay(contents, past, math.inf, listed=10**9)
        own = [
            {"rule": content.statement, "repository": name} | stop.model_dump(mode="json")
            for content, result in zip(contents, results, strict=True)
            for stop in result.listed
            if stop.kind != "missed"
        ]
        figures = results[0].chats, results[0].corrected + results[0].others, len(own)
        print_row(name, *(f"{figure:,}" for figure in figures))
        stops += own
    print()
    print_head("Rule", "Stops")
    counts = Counter(stop["rule"] for stop in stops)
    for content in contents:
        print_row(content.statement, f"{counts[content.statement]:,}")
    if arguments.stops:
        arguments.stops.write_text("".join(json.dumps(stop) + "\n" for stop in stops))


if __name__ == "__main__":
    main()
