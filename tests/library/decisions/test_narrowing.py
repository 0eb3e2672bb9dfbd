from tests.support.cli import Cli


def judged(cli: Cli, pattern: str, true: dict[str, str], false: dict[str, str]) -> str:
    """A rule whose findings in `true` were fixed, and in `false` suppressed."""
    options = ("--pattern", pattern, "--language", "python", "--json")
    rule = cli.approve(cli.ok("rules", "add", "Do not do that.", *options).json["id"])
    cli.write({path: f"def run():\n    {line}\n    return 1\n" for path, line in true.items()})
    suppress(cli, false)
    cli.write(dict.fromkeys(true, "def run():\n    return 1\n"))
    cli.ok("check")
    cli.ok("rules", "graduate")
    return rule


def suppress(cli: Cli, lines: dict[str, str]) -> None:
    cli.write({p: f"def run():\n    {line}  # rulewheel: ignore\n" for p, line in lines.items()})
    cli.ok("check")


def files(name: str, line: str, count: int, first: int = 0) -> dict[str, str]:
    numbers = range(first, first + count)
    return {name.replace("N", str(n)): line.replace("N", str(n)) for n in numbers}


def flagged(cli: Cli, lines: dict[str, str]) -> list[str]:
    cli.write({path: f"def run():\n    {line}\n" for path, line in lines.items()})
    return [finding["path"] for finding in cli.run("check", "--json", *lines).json["findings"]]


def test_false_findings_that_share_a_folder_narrow_the_scope(cli: Cli) -> None:
    judged(
        cli, "print($$$A)", files("app/mN.py", "print(N)", 6), files("app/cli/cN.py", "print(N)", 3)
    )
    proposal = cli.only("proposals")
    assert (proposal["origin"], proposal["scope"]) == ("judgements", ["!/app/cli/**"])
    assert (
        "keeps 6 of 6 true findings, and 0 of 3 false"
        in cli.ok("proposals", "show", proposal["id"]).stdout
    )
    rule = cli.approve(proposal["id"])
    assert flagged(cli, {"app/cli/new.py": "print(1)", "app/new.py": "print(1)"}) == ["app/new.py"]
    assert cli.ok("rules", "show", rule, "--json").json["report"]["false_findings"] == 0


def test_false_findings_that_share_a_word_narrow_the_check_and_the_rule_keeps_its_maturity(
    cli: Cli,
) -> None:
    true, false = files("app/mN.py", "print(N)", 6), files("app/eN.py", "print(N, file=stderr)", 3)
    rule = judged(cli, "print($$$A)", true, false)
    cli.ok("rules", "promote", rule, "--reason", "It is nearly right.")
    cli.approve(cli.only("proposals")["id"])
    assert flagged(cli, {"a.py": "print('x', file=stderr)", "b.py": "print('x')"}) == ["b.py"]
    assert cli.only("rules")["maturity_level"] == "stable"


def test_false_findings_that_share_a_receiver_leave_it_out(cli: Cli) -> None:
    true = files("app/mN.py", "clientN.get(url)", 8)
    judged(cli, "$A.get($B)", true, files("app/cN.py", "cache.get(keyN)", 3))
    assert "leaves out code with `cache`" in cli.only("proposals")["rationale"]


def test_false_findings_like_the_true_ones_lead_to_no_proposal(cli: Cli) -> None:
    judged(
        cli, "print($$$A)", files("app/mN.py", "print(N)", 6), files("app/mN.py", "print(N)", 3, 6)
    )
    assert cli.items("proposals") == []


def test_a_rule_that_is_mostly_false_and_cannot_be_narrowed_is_proposed_for_retirement(
    cli: Cli,
) -> None:
    judged(cli, "print($$$A)", files("mN.py", "print(N)", 5), files("mN.py", "print(N)", 15, 5))
    assert cli.only("proposals")["analysis_type"] == "retire_rule"
    cli.approve(cli.only("proposals")["id"])
    assert cli.items("rules") == []


def test_more_judgements_join_the_proposal_and_a_dismissed_one_needs_three_more(cli: Cli) -> None:
    def more(first: int, count: int) -> list[int]:
        suppress(cli, files("tests/tN.py", "print(N)", count, first))
        cli.ok("rules", "graduate")
        return [proposal["cluster_size"] for proposal in cli.items("proposals")]

    judged(
        cli, "print($$$A)", files("app/mN.py", "print(N)", 2), files("tests/tN.py", "print(N)", 3)
    )
    assert more(3, 1) == [4]
    cli.ok("proposals", "dismiss", cli.only("proposals")["id"])
    assert more(4, 2) == []
    assert more(6, 1) == [7]


def test_a_narrowing_is_withdrawn_when_a_person_says_that_the_findings_were_true(cli: Cli) -> None:
    judged(cli, "print($$$A)", {}, files("tests/tN.py", "print(N)", 3))
    assert len(cli.items("proposals")) == 1
    cli.ok("findings", "judge", cli.items("findings")[0]["id"], "true")
    assert cli.items("proposals") == []


def test_suppressions_among_many_old_findings_narrow_the_check_and_only_stored_code_tests_it(
    cli: Cli,
) -> None:
    options = ("--pattern", "print($A)", "--fix", "log($A)", "--language", "python", "--json")
    cli.approve(cli.ok("rules", "add", "Do not print.", *options).json["id"])
    old = [f"print({number})" for number in range(45)]
    meant = [f"print(banner + '{number}')  # rulewheel: ignore" for number in range(3)]
    cli.write({"app.py": "\n".join([*old, *meant, ""])})
    cli.ok("check")
    cli.write({"app.py": "\n".join([*(line.replace("print", "log") for line in old), *meant, ""])})
    cli.ok("check")
    cli.ok("rules", "graduate")
    backtest = cli.only("proposals")["backtest"]
    names = ("originals", "caught", "false_findings", "false_findings_flagged")
    assert [backtest[name] for name in names] == [40, 40, 3, 0]
