import pytest


def say(cli, *texts):
    cli.ingest({"text": text} for text in texts)
    return [(p["statement"], len(p["evidence_correction_ids"])) for p in cli.items("proposals")]


def test_a_standing_pair_is_proposed_at_once_and_any_wording_of_it_adds_evidence(cli):
    statement = "Use `pnpm` instead of `npm`."

    assert say(cli, "Nein, benutze pnpm statt npm") == [(statement, 1)]
    assert say(cli, "不要用 npm，用 pnpm", "PNPM, not NPM") == [(statement, 3)]
    assert cli.only("proposals")["check"]["kind"] == "command"


def test_a_rule_is_proposed_in_its_own_sentence_and_apart_from_its_neighbours(cli):
    said = ["Oops, CI is red. Please always run ruff before you commit!"]
    said += ["Always run mypy before you commit", "always run ruff before committing"]

    assert say(cli.using(embedder="minilm"), *said) == [
        ("Always run ruff before you commit.", 2),
        ("Always run mypy before you commit.", 1),
    ]


@pytest.mark.parametrize(
    "said",
    [
        "I think we should always pin versions",
        "fix the manifest, we should always pin versions",
    ],
)
def test_a_statement_drops_the_words_that_led_up_to_it(cli, said):
    assert say(cli, said) == [("Always pin versions.", 1)]


@pytest.mark.parametrize(
    "said",
    [
        "Always use factories instead of fixtures in model tests",
        "When a test fails, always read its log",
        "Use named exports instead of default exports",
    ],
)
def test_a_statement_keeps_its_scope_and_its_plain_words(cli, said):
    assert say(cli, said) == [(f"{said}.", 1)]


def test_a_one_off_stays_evidence_until_it_recurs(cli):
    said = "use the blue button instead of the red one here"

    assert say(cli, said, f"no, {said}") == []
    assert say(cli, f"please {said}") == [(f"U{said[1:]}.", 3)]


def test_a_pair_said_for_once_becomes_a_proposal_when_it_is_said_for_good(cli):
    assert say(cli, "use yarn instead of npm for now") == []
    assert say(cli, "yarn, not npm") == [("Use `yarn` instead of `npm`.", 2)]


def test_loose_paraphrases_make_one_proposal_worded_as_an_instruction(cli):
    said = [
        "why did you modify the lockfile?",
        "Don’t touch the lockfile",
        "leave the lockfile alone",
    ]

    ((statement, evidence),) = say(cli.using(embedder="minilm"), *said)

    assert statement in ("Do not touch the lockfile.", "Leave the lockfile alone.")
    assert evidence == 3


@pytest.mark.parametrize(
    "said",
    [
        "no, that's wrong",
        "revert that change",
        "undo it, try again",
        "no",
        "不对",
        "Das ist falsch",
        "same for the worker and the api?",
    ],
)
def test_objections_that_teach_nothing_make_no_proposal(cli, said):
    assert say(cli, *[said] * 4) == []


def test_a_dismissed_preference_comes_back_only_if_it_recurs(cli):
    say(cli, "use bun instead of npm")
    cli.ok("proposals", "dismiss", cli.only("proposals")["id"])

    assert say(cli, "bun, not npm") == []
    assert len(say(cli, "use bun, not npm", "prefer bun over npm")) == 1


@pytest.mark.parametrize(
    ("said", "opposite"),
    [
        ("Always commit directly to main", "Never commit directly to main"),
        ("Run the tests before you commit", "Run the tests after you commit"),
        ("Never format before you commit", "Never format after you commit"),
        ("Committe immer direkt auf main", "Committe niemals direkt auf main"),
        ("Use `pnpm` instead of `npm`", "Use `npm` instead of `pnpm`"),
    ],
)
def test_opposite_remarks_make_two_proposals_that_are_shown_as_a_conflict(cli, said, opposite):
    cli.using(embedder="minilm").ingest({"text": text} for text in [said, opposite] * 3)

    one, other = cli.items("proposals")
    conflicts = cli.ok("proposals", "show", one["id"], "--json").json["conflicts"]

    assert {one["statement"], other["statement"]} == {f"{said}.", f"{opposite}."}
    assert [conflict["id"] for conflict in conflicts] == [other["id"]]


@pytest.mark.parametrize(
    ("kind", "check"),
    [("tool-preference", "command"), ("naming", "code"), ("workflow-step", "guidance")],
)
def test_the_type_of_a_pair_chooses_its_check(cli, kind, check):
    cli.ingest([{"original": "fetch", "corrected": "load", "correction_type": kind}])

    assert cli.only("proposals")["check"]["kind"] == check


def test_each_correction_is_classed(cli):
    classed = [
        ("tool-preference", {"text": "use uv, not pip"}),
        ("code-pattern", {"text": "use logger.info() instead of print()"}),
        ("code-pattern", {"text": "don't catch exceptions in that function"}),
        ("naming", {"text": "use user_id instead of userId"}),
        ("workflow-step", {"text": "Always run ruff before you commit"}),
        ("fact-correction", {"text": "the limit is 50 a minute, not 500"}),
        ("style-preference", {"text": "use tabs, not spaces"}),
        ("other", {"text": "no, undo that"}),
        (
            "naming",
            {"path": "a.py", "before": "def f():\n    pass\n", "after": "def g():\n    pass\n"},
        ),
        ("code-pattern", {"path": "a.py", "before": "x == None\n", "after": "x is None\n"}),
    ]

    cli.ingest(row | {"id": str(number)} for number, (_, row) in enumerate(classed))

    found = {item["id"]: item["correction_type"] for item in cli.items("corrections")}
    assert [found[str(n)] for n in range(len(classed))] == [kind for kind, _ in classed]


@pytest.mark.parametrize(
    ("rule", "said", "recurs"),
    [
        (["Do not edit generated files."], "stop editing the generated files", True),
        (["Do not edit generated files."], "always edit generated files", False),
        (["Do not edit generated files."], "don't edit the changelog", False),
        (["Use httpx instead of requests."], "prefer httpx over requests", True),
        (["pnpm", "--command", "npm install", "--fix", "pnpm install"], "pnpm, not npm", True),
        (["pnpm", "--command", "npm install", "--fix", "pnpm install"], "bun, not npm", False),
    ],
)
def test_saying_what_a_written_rule_says_is_matched_to_it(cli, rule, said, recurs):
    cli.ok("rules", "add", *rule)
    rule_id = cli.approve(cli.only("proposals")["id"])

    recorded = cli.ok("correct", said, "--json").json

    assert recorded["matched_rule_ids"] == ([rule_id] if recurs else [])
    assert not (recurs and recorded["proposals"])


@pytest.mark.parametrize(
    ("said", "command", "rewritten"),
    [
        ("use uv instead of pip", "pip install -r x", "uv pip install -r x"),
        ("use uv instead of python", "python a.py", "uv run python a.py"),
        ("use `uv add` instead of `pip install`", "pip install rich", "uv add rich"),
        ("use rg instead of grep", "grep -r x .", "grep -r x ."),
    ],
)
def test_a_spoken_pair_rewrites_only_to_a_command_that_works(cli, said, command, rewritten):
    cli.learn([{"text": said}])
    cli.ok("learn", "compile", "--output", "thesaurus.json")

    assert cli.ok("replace", stdin=command).stdout.strip() == rewritten
    assert cli.ok("replace", stdin=rewritten).stdout.strip() == rewritten
