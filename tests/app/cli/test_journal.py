import pytest

from tests.support.cli import Cli
from tests.support.samples import MISTAKE, mixed, preference, remark, utcnows


@pytest.fixture
def journal(cli: Cli) -> str:
    cli.learn(utcnows())
    cli.ingest(mixed())
    cli.ok("proposals", "dismiss", cli.items("proposals")[0]["id"])
    cli.write({"new.py": MISTAKE})
    cli.ok("check", "new.py")
    return cli.ok("export").stdout


@pytest.mark.in_a_cluster_too
def test_the_digest_survives_a_move_and_a_rebuild(cli: Cli, other: Cli, journal: str) -> None:
    team = other.using(project="team")
    team.ok("import", "journal", "-", stdin=journal)
    assert team.digest() == cli.digest()
    assert "Imported 0 events" in team.ok("import", "journal", "-", stdin=journal).stdout
    team.ok("rebuild")
    assert team.digest() == cli.digest()
    team.ingest([remark(9)])
    assert team.digest() != cli.digest()


@pytest.mark.in_a_cluster_too
def test_an_import_joins_what_the_project_already_has(other: Cli, journal: str) -> None:
    other.learn([preference("npm", "pnpm")])
    other.ok("import", "journal", "-", stdin=journal)
    assert len(other.items("rules")) == 2
    joined = other.digest()
    other.ok("rebuild")
    assert other.digest() == joined


def test_one_lesson_in_two_journals_becomes_one_proposal(cli: Cli, other: Cli) -> None:
    cli.ingest(utcnows())
    cli.ok("sweep")
    other.ingest(utcnows(first=3))
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    assert other.only("proposals")["cluster_size"] == 6


@pytest.mark.embedded_only
def test_events_that_still_wait_are_exported_too(cli: Cli, other: Cli) -> None:
    cli.ingest(utcnows(), "--no-wait")
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    assert other.only("proposals")["cluster_size"] == 3


@pytest.mark.in_a_cluster_too
def test_a_damaged_journal_imports_nothing(other: Cli, journal: str) -> None:
    other.write({"cut.jsonl": journal[:-20]})
    result = other.run("import", "journal", "cut.jsonl")
    assert result.code == 1
    assert f"cut.jsonl:{len(journal.splitlines())}" in result.stderr
    assert other.ok("export").stdout == ""


def test_a_journal_that_gives_an_id_other_content_is_refused(other: Cli, journal: str) -> None:
    other.ingest([remark(0, "Something else.")])
    before, result = other.digest(), other.run("import", "journal", "-", stdin=journal)
    assert (result.code, other.digest()) == (1, before)
    assert "remark-0" in result.stderr


def test_an_import_makes_no_rule_of_a_proposal_that_was_dismissed_here(
    cli: Cli, other: Cli
) -> None:
    cli.learn(utcnows())
    other.ingest(utcnows())
    other.ok("proposals", "dismiss", other.only("proposals")["id"])

    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)

    assert other.items("rules") == []
