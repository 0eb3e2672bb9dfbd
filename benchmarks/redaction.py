"""What redaction misses, and what it masks needlessly.

Usage: python -m benchmarks.redaction GITLEAKS_TOML [SOURCE_FOLDER...] [--list]

GITLEAKS_TOML is config/gitleaks.toml of https://github.com/gitleaks/gitleaks.
"""

import argparse
import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
import tomllib
import warnings
from pathlib import Path
from re import _parser as regex_parser  # type: ignore[attr-defined]

from rulewheel.text.redaction import REDACTED, redact
from tests.support.passwords import PLACES, passwords, shows

PASSWORDS, SAMPLES = 2000, 20
# Where a rule needs its vendor's name, the ways in which people would write that.
NAMED = ("{NAME}_API_KEY={}", '{name}_token = "{}"', "{name}_secret: {}", '{name}Key = "{}"')
NEEDS_NAME = re.compile(r"\{0,50\}\?(?:\(\?i:|\[\\w\.-\]\{0,50\}\?)*\(\?:")
CLASSES = {"DIGIT": string.digits, "WORD": string.ascii_letters + string.digits, "SPACE": " "}


def stored_passwords():
    """Through the command line, and then every stored text is searched."""
    for number, place in enumerate(PLACES):
        secrets = passwords(PASSWORDS, seed=100 + number)
        rows = [{"id": f"r{n}", "text": place.replace("@@", s, 1)} for n, s in enumerate(secrets)]
        with tempfile.TemporaryDirectory() as home:
            environment = os.environ | {"RULEWHEEL_HOME": home, "RULEWHEEL_EMBEDDER": "none"}
            command = [sys.executable, "-m", "rulewheel_app", "ingest", "-", "--no-wait"]
            lines = "\n".join(map(json.dumps, rows)).encode()
            subprocess.run(command, input=lines, env=environment, cwd=home, capture_output=True)
            disk = b"".join(f.read_bytes() for f in Path(home).rglob("*") if f.is_file())
        assert disk.count(REDACTED.encode()) >= PASSWORDS * 0.9, "the rows were not stored"
        whole = sum(one.encode() in disk for one in secrets)
        part = sum(shows(s, redact(r["text"]), place) for s, r in zip(secrets, rows, strict=True))
        print(f"| `{' '.join(place.split())}` | {whole} | {part} |", flush=True)


def drawn(items, rng, groups):
    """A random text that the parsed regular expression matches. Its groups are noted."""
    text = ""
    for operation, value in items:
        match operation.name:
            case "LITERAL":
                text += chr(value)
            case "ANY" | "NOT_LITERAL":
                text += rng.choice(string.ascii_letters)
            case "IN":
                text += rng.choice(members(value))
            case "BRANCH":
                text += drawn(rng.choice(value[1]), rng, groups)
            case "SUBPATTERN":
                text += (inner := drawn(value[3], rng, groups))
                groups[value[0]] = inner
            case "MAX_REPEAT" | "MIN_REPEAT":
                times = rng.randint(value[0], min(value[1], value[0] + 40))
                text += "".join(drawn(value[2], rng, groups) for _ in range(times))
    return text


def members(items):
    found = ""
    for operation, value in items:
        if operation.name == "CATEGORY":
            found += CLASSES.get(value.name.removeprefix("CATEGORY_"), string.ascii_letters)
        elif operation.name != "NEGATE":
            low, high = value if operation.name == "RANGE" else (value, value)
            found += "".join(map(chr, range(low, high + 1)))
    negated = items[0][0].name == "NEGATE"
    return [c for c in CLASSES["WORD"] + " " if c not in found] if negated else found


def samples(rule, rng):
    """Each is a text, and the secret in it."""
    pattern = rule["regex"].replace("(?i)", "").replace("[:alnum:]", "a-zA-Z0-9")
    with warnings.catch_warnings(action="ignore"):
        parsed = regex_parser.parse(pattern.replace(r"\z", "$"))
    for number in range(SAMPLES):
        whole = drawn(parsed, rng, groups := {})
        secret = groups.get(rule.get("secretGroup", 1), "")
        secret = secret if len(secret) >= 8 else whole.strip()
        if NEEDS_NAME.search(pattern):
            name, form = re.sub(r"\W", "_", rule["keywords"][0]), NAMED[number % len(NAMED)]
            yield form.format(secret, name=name, NAME=name.upper()), secret
        else:
            yield f"try {whole} there", secret


def against_scanner(file, listing):
    rules = [rule for rule in tomllib.loads(file.read_text())["rules"] if "regex" in rule]
    for needs_name in (False, True):
        chosen = [rule for rule in rules if bool(NEEDS_NAME.search(rule["regex"])) == needs_name]
        missed = {
            rule["id"]: sum(
                secret in redact(text) for text, secret in samples(rule, random.Random(0))
            )
            for rule in chosen
        }
        total, whole = len(chosen) * SAMPLES, sum(not count for count in missed.values())
        kind = "a name beside the value" if needs_name else "the value's own form"
        print(f"| {kind} | {len(chosen)} | {whole} | {sum(missed.values())} of {total:,} |")
        if listing:
            print({name: count for name, count in missed.items() if count})


def needless(folder, listing):
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=folder).decode().split("\0")
    lines = masked = 0
    for file in (folder / name for name in names if (folder / name).is_file()):
        if "\0" in (text := file.read_text(errors="replace")):
            continue
        for before, after in zip(text.split("\n"), redact(text).split("\n"), strict=True):
            lines += 1
            masked += after.count(REDACTED) - before.count(REDACTED)
            if listing and before != after:
                print(f"  {file.name}: {before.strip()[:110]}  =>  {after.strip()[:70]}")
    print(f"| {folder.name} | {lines:,} | {masked} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", type=Path)
    parser.add_argument("folders", type=Path, nargs="*", help="Clones whose source is redacted.")
    parser.add_argument("--list", action="store_true", help="Print each miss and masked line.")
    options = parser.parse_args()
    print("| Place | Stored whole | Five characters left |\n|---|---|---|")
    stored_passwords()
    print("\n| The rule goes by | Rules | Always caught | Samples missed |\n|---|---|---|---|")
    against_scanner(options.rules, options.list)
    print("\n| Repository | Lines | Values masked |\n|---|---|---|")
    for folder in options.folders:
        needless(folder, options.list)


if __name__ == "__main__":
    main()
