from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.samples import day, utcnows

pytestmark = pytest.mark.embedded_only


def test_a_spoken_correction_is_listed_with_its_first_words(cli: Cli) -> None:
    cli.ingest([{"id": "said", "text": "Use bun\ninstead of npm. " + "x" * 200}])
    (_, row) = cli.ok("corrections", "list").stdout.splitlines()
    assert "  Use bun instead of npm. xxx" in row
    assert row.endswith("x ...")


def test_a_bad_choice_is_told_only_the_choices(cli: Cli) -> None:
    result = cli.run("record", "task", "maybe")
    assert result.code == 2
    assert "'outcome': 'maybe' is not one of" in result.stderr


def test_a_rules_corrections_are_not_set_against_no_activity(cli: Cli) -> None:
    rule = cli.using(at=day(10)).learn(utcnows())
    shown = cli.using(at=day(11)).ok("rules", "show", rule).stdout
    assert "3 times before approval, 0 after\n" in shown


def test_a_thesaurus_is_written_through_a_link_in_any_folder(cli: Cli, tmp_path: Path) -> None:
    cli.ingest([{"original": "npm", "corrected": "bun"}])
    real, link = tmp_path / "real.json", tmp_path / "thesauri" / "link.json"
    real.write_text("{}")
    link.parent.mkdir()
    link.symlink_to(real)
    cli.ok("learn", "compile", "--output", str(link))
    assert link.is_symlink()
    assert real.read_text() != "{}"
