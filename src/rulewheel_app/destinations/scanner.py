"""The pattern scanner: an ast-grep project that runs without Rulewheel."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.globs import globs_in
from rulewheel_app.destinations.markdown import one_line, slug_of
from rulewheel_app.destinations.routes import SCANNER_FOLDER
from rulewheel_app.destinations.scanner_patterns import flags, patterns_of
from rulewheel_app.terminal import SHORT_ID

_CONFIG_FILE = ".rulewheel/ast-grep/sgconfig.yml"
_TESTS_FOLDER = ".rulewheel/ast-grep/tests"
_HEADER = "# Written by `rulewheel sync`, which overwrites any change.\n"
_CONFIG = f"""{_HEADER}# From the repository's top:
#   ast-grep scan -c {_CONFIG_FILE}
#   ast-grep test -c {_CONFIG_FILE} --skip-snapshot-tests
ruleDirs: [rules]
testConfigs:
  - testDir: tests
"""
_Document = dict[str, Any]


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quoted unless plainly a word: ast-grep reads a newer YAML, in which `1e3` is a number."""
        plain = re.fullmatch(r"[a-z][\w-]*", data, re.ASCII | re.IGNORECASE)
        style = None if plain else "'" if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def scanner_files(top: Path, rules: Sequence[BundledRule]) -> dict[str, str | None]:
    """Each rule has its own, so that branches merge. None is for one that is not to be there."""
    found = (
        file
        for folder in (SCANNER_FOLDER, _TESTS_FOLDER)
        for file in (top / folder).glob("rulewheel*.yml")
    )
    texts: dict[str, str | None] = dict.fromkeys(
        sorted(one.relative_to(top).as_posix() for one in found)
    )
    texts[_CONFIG_FILE] = _CONFIG if rules else None
    for rule in rules:
        documents, tests = [], []
        for number, pattern in enumerate(patterns_of(rule), 1):
            id_ = f"{slug_of(rule.statement)}-{rule.id[:SHORT_ID]}-{number}"
            documents.append({"id": id_} | _document(rule, pattern))
            if any((cases := _test(rule, pattern)).values()):
                tests.append({"id": id_} | cases)
        name = f"rulewheel-{slug_of(rule.id)}.yml"
        texts[f"{SCANNER_FOLDER}/{name}"] = _HEADER + _yaml(documents)
        if tests:
            texts[f"{_TESTS_FOLDER}/{name}"] = _yaml(tests)
    texts[f"{_TESTS_FOLDER}/.gitkeep"] = "" if rules else None
    return texts


def _document(rule: BundledRule, pattern: SyntaxRule) -> _Document:
    included, excluded = globs_in(rule.scope)
    optional = {"constraints": pattern.constraints, "files": included, "ignores": excluded}
    return {
        "language": pattern.language,
        "severity": "error" if rule.blocks else "info" if rule.shadow else "warning",
        # A word joiner keeps ast-grep from taking `$HOME` for a variable of its own.
        "message": re.sub(r"\$(?=[A-Z_$])", "$\u2060", one_line(rule.statement)),
        "note": f"Rulewheel rule {rule.id[:SHORT_ID]}. {one_line(rule.rationale)}".strip(),
        "rule": pattern.rule,
        **({} if pattern.fix is None else {"fix": pattern.fix}),
        **{name: value for name, value in optional.items() if value},
    }


def _test(rule: BundledRule, pattern: SyntaxRule) -> _Document:
    """A check may have several shapes, and each is tested on the examples that show it."""
    return {
        "valid": [e.right for e in rule.examples if not flags(pattern, e.right)],
        "invalid": [e.wrong for e in rule.examples if flags(pattern, e.wrong)],
    }


def _yaml(documents: Sequence[_Document]) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 2**20}
    return str(yaml.dump_all(documents, Dumper=_Dumper, **options))
