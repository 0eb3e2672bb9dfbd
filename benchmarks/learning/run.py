"""Score clustering and checks on corpora of ruff's fixes, through the command line alone.

Usage: python benchmarks/learning/run.py FOLDER [CORPUS...] [--per-code]
Corpora are built in FOLDER once, and reused.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from corpora import CORPORA
from score import score

HERE = Path(__file__).parent


def build(name, folder):
    corpus = folder / name
    if not (corpus / "manifest.json").exists():
        shutil.rmtree(corpus, ignore_errors=True)
        uv = shutil.which("uv") or sys.exit("uv must be on PATH: it fetches the pinned ruff")
        places = ["--out", corpus, "--cache", folder / "wheels", "--now", "2026-01-15"]
        command = [uv, "run", "--quiet", "--no-project", HERE / "make_corpus.py"]
        subprocess.run([*command, *places, *CORPORA[name].arguments()], check=True, stdout=2)
    return corpus


def measure(corpus):
    with tempfile.TemporaryDirectory() as home:

        def rulewheel(*arguments):
            environment = os.environ | {"RULEWHEEL_HOME": home, "RULEWHEEL_PROJECT": "benchmark"}
            command = [sys.executable, "-m", "rulewheel_app", *arguments, "--json"]
            output = subprocess.check_output(command, cwd=corpus / "unseen", env=environment)
            return json.loads(output)

        rulewheel("ingest", str(corpus / "corrections.jsonl"))
        items = rulewheel("proposals", "list")["items"]
        findings = rulewheel("check", "--pending")["findings"]
    proposals = [{"id": p["id"], "correction_ids": p["evidence_correction_ids"]} for p in items]
    return score(corpus, proposals, findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="*", help=f"of {', '.join(CORPORA)}; all by default")
    parser.add_argument("--per-code", action="store_true")
    arguments = parser.parse_args()
    print("| Corpus | Lessons | Pairwise F1 | Macro precision | Macro recall | Junk proposals |")
    print("|---|---|---|---|---|---|")
    for name in arguments.corpora or CORPORA:
        result = measure(build(name, arguments.folder.absolute()))
        macro = result["checks"]["macro"]
        print(
            f"| {name} | {result['codes']} | {result['pairwise']['f1']:.2f} "
            f"| {macro['precision']:.2f} | {macro['recall']:.2f} "
            f"| {result['junk_proposals']} of {result['proposals']} |",
            flush=True,
        )
        for code, row in result["per_code"].items() if arguments.per_code else ():
            print(f"|   {code} | {row['proposals']} | | {row['precision']} | {row['recall']} | |")


if __name__ == "__main__":
    main()
