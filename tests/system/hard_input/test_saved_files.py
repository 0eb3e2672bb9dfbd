"""A file that a person brings means the same, whichever editor or page it came through."""

import json

import pytest

from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.repo.bundle_files import FIELDS
from tests.support.repository import Repository

CHECK = """\
kind: forbid
action:
  run: git push
  with: [--force]
instead: Ask at the café.
stops:
  - git push -f
allows:
  - git push
"""
RULE = "statement: Never force.\nseverity: high\nmodality: must not\ncheck:\n" + "".join(
    f"  {line}\n" for line in CHECK.splitlines()
)
SAVED = {
    "by Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "by PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "as Windows-1252": lambda text: text.encode("cp1252"),
    "from a web page": lambda text: text.replace("- ", "-\xa0").replace("  ", "\xa0\xa0").encode(),
}
PASTED = SAVED | {"from a chat": lambda text: f"\n```yaml\n{text}```\n".encode()}


@pytest.mark.parametrize("how", PASTED)
def test_a_check_and_a_pack_are_read_as_meant(cli, how):
    Repository(cli.folder)
    files = {"check.yaml": CHECK, "p/pack.yaml": "name: house\n", "p/rules/force.yaml": RULE}
    cli.write({name: PASTED[how](text) for name, text in files.items()})

    assert "Ask at the café." in cli.ok("rules", "test", "check.yaml", "git push -f").stdout
    (rule,) = cli.run("packs", "add", "./p", "--json").json["rules"]
    assert (rule["severity"], rule["modality"]) == ("HIGH", "MUST_NOT")
    assert rule["check"]["instead"] == "Ask at the café."


@pytest.mark.parametrize("how", SAVED)
def test_instructions_and_answers_are_read_as_meant(cli, how):
    Repository(cli.folder)
    cli.write({"AGENTS.md": SAVED[how]("# Rules\n\n- Keep the café open.\n- Be brief.\n")})
    cli.ok("import", "instructions")
    (task,) = cli.ok("learn", "tasks", "--json").json["items"]
    assert [one["text"] for one in task["evidence"]] == ["Keep the café open.", "Be brief."]

    check = {"kind": "forbid", "action": {"run": "close"}, "stops": ["close"], "allows": ["ls"]}
    lesson = {"evidence": [{"item": 1, "quote": "café"}], "statement": "Café.", "check": check}
    row = {"id": task["id"], "answer": {"lessons": [lesson]}}
    cli.write({"answers.jsonl": SAVED[how](json.dumps(row, ensure_ascii=False) + "\n")})
    cli.ok("learn", "answer", "answers.jsonl")
    assert cli.only("proposals")["statement"] == "Café."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CHECK.replace("  with", "  run: rm\n  with"), "gives `run` twice"),
        ('{"kind": "guidance", "kind": "forbid"}', "gives `kind` twice"),
        (CHECK.replace("  with", "\twith"), "line 4, column 1"),
        (CHECK + "# é\n" * 17_000, "must be under 64 KiB"),
    ],
    ids=range(4),
)
def test_a_check_that_could_be_misread_is_refused_with_the_cause(cli, text, cause):
    cli.write({"check.yaml": text})
    assert cause in cli.run("rules", "test", "check.yaml", "ls").stderr


def test_a_rules_file_may_hold_every_field_of_a_rule_and_no_other():
    assert {*BundledRule.model_fields, "retired"} == FIELDS
