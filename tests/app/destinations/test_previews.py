def judged(mine, true, false):
    """Returns the preview of what the judgements of these files' findings propose."""
    rule_id = mine.add("Log, do not print.", "--language", "python", "--pattern", "print($$$A)")
    mine.cli.write({path: f"print({n})\n" for n, path in enumerate(true)})
    mine.cli.write({path: f"print({n})  # rulewheel: ignore\n" for n, path in enumerate(false)})
    for finding in mine.cli.findings():
        mine.cli.ok("findings", "judge", finding["id"], "true")
    mine.cli.ok("rules", "graduate")
    proposal = mine.cli.only("proposals")
    assert proposal["rule_id"] == rule_id
    return proposal["id"], mine.cli.ok("proposals", "show", proposal["id"]).stdout


def test_a_narrowing_says_so_and_its_approval_reaches_the_scanner(mine):
    true, false = [f"app/m{n}.py" for n in range(6)], [f"app/cli/c{n}.py" for n in range(3)]
    proposal, shown = judged(mine, true, false)
    assert "narrowed, because some of its findings were judged false" in shown
    assert "on its judged findings: keeps 6 of 6 true findings, and 0 of 3 false" in shown
    mine.cli.approve(proposal)
    assert "ignores:\n- 'app/cli/**'" in mine.text(mine.only_file(".rulewheel/ast-grep/rules"))


def test_a_retirement_says_so_and_its_approval_clears_the_files(mine):
    proposal, shown = judged(mine, [], [f"part{n}/m{n}.py" for n in range(20)])
    assert "3. Rule to retire" in shown
    assert "Judged findings: 20 false, 0 true." in shown
    assert "(retired)" in mine.cli.ok("proposals", "approve", proposal).stdout
    assert mine.holding("Log, do not print.") == set()
    assert "Retired on" in mine.cli.ok("rules", "show", *mine.bundle()["retired"]).stdout
