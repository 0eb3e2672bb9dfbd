import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, utcnows

FIXED = MISTAKE.replace("utcnow()", "now(UTC)")
SUPPRESSED = MISTAKE.replace("utcnow()", "utcnow()  # rulewheel: ignore")


@pytest.fixture
def rule(cli: Cli, repository: Repository) -> str:
    repository.commit({"README": "A shop.\n"})
    return cli.learn(utcnows())


def check(cli: Cli, text: str | None, *options: str) -> list[tuple[bool | None, str | None]]:
    cli.write({"app/new.py": text})
    cli.ok("check", *options)
    return [(finding["correct"], finding["basis"]) for finding in cli.items("findings")]


def test_a_finding_keeps_its_identity_as_it_moves_and_is_true_once_fixed(
    cli: Cli, rule: str
) -> None:
    assert check(cli, MISTAKE) == [(None, None)]
    assert check(cli, f"import os\n\n{MISTAKE}") == [(None, None)]
    assert check(cli, f"import os\n\n{FIXED}") == [(True, "fixed")]
    assert check(cli, f"import sys\n{FIXED}") == [(True, "fixed")]
    report = cli.ok("rules", "show", rule, "--json").json["report"]
    assert (report["true_findings"], report["false_findings"]) == (1, 0)


@pytest.mark.embedded_only
def test_a_fix_by_the_rule_itself_is_true_once_a_person_commits_it(
    cli: Cli, repository: Repository, rule: str
) -> None:
    cli.ok("rules", "promote", rule, "--reason", "We agreed.")
    assert check(cli, MISTAKE, "--fix") == [(None, None)]
    repository.commit({"app/new.py": (fixed := (cli.folder / "app/new.py").read_text())})
    assert check(cli, fixed) == [(True, "kept")]


@pytest.mark.embedded_only
@pytest.mark.parametrize("later", [None, "from datetime import datetime\n"])
def test_removing_the_flagged_code_judges_nothing(cli: Cli, rule: str, later: str | None) -> None:
    check(cli, MISTAKE)
    assert check(cli, later) == [(None, None)]


def test_a_persons_suppression_judges_a_finding_false(cli: Cli, rule: str) -> None:
    check(cli, MISTAKE)
    assert check(cli, SUPPRESSED) == [(False, "suppressed")]


def test_an_agents_suppression_judges_nothing_even_when_a_person_checks_later(
    cli: Cli, rule: str
) -> None:
    agent = Cli(cli.home, cli.folder, cli.variables | {"CLAUDECODE": "1"})
    assert check(agent, SUPPRESSED) == [(None, None)]
    assert check(cli, f"import os\n{SUPPRESSED}") == [(None, None)]


def test_committing_a_finding_that_was_shown_judges_it_false_until_it_is_fixed(
    cli: Cli, repository: Repository, rule: str
) -> None:
    assert check(cli, MISTAKE, "--diff") == [(None, None)]
    repository.commit({"app/new.py": MISTAKE})
    assert check(cli, MISTAKE, "--diff") == [(False, "accepted")]
    assert check(cli, FIXED, "--diff") == [(True, "fixed")]


@pytest.mark.embedded_only
@pytest.mark.parametrize("unseen", [("--json",), ("--shown-to", "agent")])
def test_committing_a_finding_that_no_person_saw_judges_nothing(
    cli: Cli, repository: Repository, rule: str, unseen: tuple[str, ...]
) -> None:
    check(cli, MISTAKE, *unseen)
    repository.commit({"app/new.py": MISTAKE})
    assert check(cli, MISTAKE) == [(None, None)]
    assert check(cli, f"import os\n{MISTAKE}") == [(None, None)]


@pytest.mark.in_a_cluster_too
def test_a_persons_word_overrides_what_is_inferred_before_and_after(cli: Cli, rule: str) -> None:
    check(cli, SUPPRESSED)
    finding = cli.only("findings")["id"]
    cli.ok("findings", "judge", finding[:8], "true")
    assert check(cli, MISTAKE) == [(True, "person")]
    cli.ok("findings", "judge", finding, "false", "--reason", "It is naive on purpose.")
    assert check(cli, FIXED) == [(False, "person")]
    assert "false (by maintainer)" in cli.ok("findings", "list", "--status", "false").stdout


@pytest.mark.embedded_only
def test_a_findings_snippet_is_redacted(cli: Cli, rule: str) -> None:
    key = "sk-ant-api03-" + "aB3dE6gH9" * 10
    check(cli, f'KEY = "{key}"\n{MISTAKE}')
    assert "utcnow" in cli.only("findings")["snippet"]
    assert key not in cli.ok("export").stdout


PLAIN = "def close(order):\n    order.paid = True\n    return order\n"
PRINTING = PLAIN.replace("    return", "    print(order)\n    return")


@pytest.fixture
def no_print(cli: Cli, repository: Repository) -> None:
    repository.commit({"app/new.py": PLAIN})
    options = ("--pattern", "print($$$A)", "--language", "python", "--json")
    cli.approve(cli.ok("rules", "add", "Do not print.", *options).json["id"])


@pytest.mark.embedded_only
@pytest.mark.usefixtures("no_print")
def test_code_that_never_had_a_finding_does_not_judge_it(cli: Cli, repository: Repository) -> None:
    repository.git("checkout", "--quiet", "-b", "feature")
    assert check(cli, PRINTING, "--json") == [(None, None)]
    assert check(cli.using(actor="teammate"), PLAIN) == [(None, None)]
    repository.git("checkout", "--quiet", "main")
    assert check(cli, PLAIN) == [(None, None)]
    repository.git("checkout", "--quiet", "feature")
    assert check(cli, PLAIN) == [(True, "fixed")]


@pytest.mark.embedded_only
@pytest.mark.usefixtures("no_print")
def test_anybody_can_fix_a_finding_that_was_committed(cli: Cli, repository: Repository) -> None:
    repository.commit({"app/new.py": PRINTING})
    cli.ok("check")
    repository.commit({"app/new.py": PLAIN})
    assert check(cli.using(actor="teammate"), PLAIN) == [(True, "fixed")]


@pytest.mark.embedded_only
def test_a_clone_that_has_only_the_bundle_judges_findings_too(
    cli: Cli, other: Cli, rule: str
) -> None:
    clone = other.within(cli.folder)
    assert check(clone, MISTAKE) == [(None, None)]
    assert check(clone, FIXED) == [(True, "fixed")]
