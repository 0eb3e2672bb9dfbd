"""Score clustering and checks on corpora of linters' fixes, through the command line.

Corpora are built in FOLDER once, and reused. With --reading DIR, the first run leaves each corpus's
tasks in DIR/NAME.tasks.json. Once a reader has written DIR/NAME.answers.jsonl, the next scores it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from baseline import embedding_clusters
from corpora import CORPORA
from fixes import try_fixes
from make_corpus import parses, write_json, write_jsonl
from make_js_corpus import Eslint
from score import read_jsonl, score

HERE = Path(__file__).parent
OWN_UV = HERE.parents[1] / ".tools/uv/bin"  # where scripts/test puts uv if it finds none


def build(name, folder):
    corpus = folder / name
    if not (corpus / "manifest.json").exists():
        shutil.rmtree(corpus, ignore_errors=True)
        uv = shutil.which("uv") or shutil.which("uv", path=OWN_UV)
        uv = uv or sys.exit("uv must be on PATH: it fetches the pinned ruff")
        places = ["--out", corpus, "--cache", folder / "wheels", "--now", "2026-01-15"]
        command = [uv, "run", "--quiet", "--no-project", HERE / CORPORA[name].maker]
        subprocess.run([*command, *places, *CORPORA[name].arguments()], check=True, stdout=2)
    return corpus


def thinned(corpus, examples, folder):
    """The corpus with only the first few corrections of each rule, and all of the one-offs."""
    labels, seen, rows = json.loads((corpus / "labels.json").read_text()), Counter(), []
    for row in read_jsonl(corpus / "corrections.jsonl"):
        seen[code := labels[row["id"]]] += 1
        rows += [row] * (code is None or seen[code] <= examples)
    write_jsonl(folder / "corrections.jsonl", rows)
    write_json(folder / "labels.json", {row["id"]: labels[row["id"]] for row in rows})
    for name in ("unseen", "expected.jsonl"):
        (folder / name).symlink_to(corpus / name)
    return folder


def learn(corpus, home, is_read):
    """The proposals that the corrections give, and their findings in the unseen code."""
    environment = os.environ | {"RULEWHEEL_HOME": str(home), "RULEWHEEL_PROJECT": "benchmark"}
    program, place = [sys.executable, "-m", "rulewheel_app"], corpus / "unseen"

    def rulewheel(*arguments):
        command = [*program, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=place, env=environment))

    if not home.exists():
        rulewheel("ingest", str(corpus / "corrections.jsonl"))
    if is_read and (answers := home.with_suffix(".answers.jsonl")).exists():
        subprocess.call(
            [*program, "learn", "answer", answers], cwd=place, env=environment, stdout=2
        )
    elif is_read:
        tasks = json.dumps(rulewheel("learn", "tasks"), indent=1)
        home.with_suffix(".tasks.json").write_text(tasks)
    return rulewheel("proposals", "list")["items"], rulewheel("check", "--pending")["findings"]


def report(name, arguments, scratch):
    folder, recipe = arguments.folder.absolute(), CORPORA[name]
    corpus = build(name, folder)
    corpus = thinned(corpus, arguments.examples, scratch) if arguments.examples else corpus
    home = (arguments.reading or scratch).absolute() / name
    items, findings = learn(corpus, home, bool(arguments.reading))
    proposals = [{"id": p["id"], "correction_ids": p["evidence_correction_ids"]} for p in items]
    result = score(corpus, proposals, findings)
    plain = score(corpus, embedding_clusters(read_jsonl(corpus / "corrections.jsonl")), [])
    parser = Eslint(folder / "wheels").parses if "javascript" in name else parses
    offered, broken = try_fixes(corpus / "unseen", items, findings, parser)
    macro = result["checks"]["macro"]
    print(
        f"| {name} | {result['codes']} | {result['pairwise']['f1']:.2f} "
        f"| {macro['precision']:.2f} | {macro['recall']:.2f} "
        f"| {result['junk_proposals']} of {result['proposals']} "
        f"| {offered - len(broken):,} of {offered:,} "
        f"| {plain['pairwise']['f1']:.2f}, {plain['junk_proposals']} of {plain['proposals']} |",
        flush=True,
    )
    if arguments.per_code and not recipe.held_out:
        for code, row in result["per_code"].items():
            print(f"|   {code} | {row['proposals']} | | {row['precision']} | {row['recall']} |")
        for path, line in broken:
            print(f"The fix at {path}:{line} does not parse.", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="*", help=f"of {', '.join(CORPORA)}; all by default")
    parser.add_argument("--examples", type=int, help="keep only so many corrections of each rule")
    parser.add_argument("--reading", type=Path, help="keeps the projects, tasks and answers")
    parser.add_argument("--per-code", action="store_true", help="but never of a held-out corpus")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.corpora if name not in CORPORA]:
        parser.error(f"no such corpus: {', '.join(unknown)}")
    print(
        "| Corpus | Lessons | Pairwise F1 | Macro precision | Macro recall | Junk proposals "
        "| Fixes that parse | Embeddings only: F1, junk |"
    )
    print("|---" * 8 + "|")
    for name in arguments.corpora or CORPORA:
        with tempfile.TemporaryDirectory() as scratch:
            report(name, arguments, Path(scratch))


if __name__ == "__main__":
    main()
