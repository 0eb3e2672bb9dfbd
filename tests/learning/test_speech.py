import pytest

from rulewheel.learning.speech import pair_in


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("use uv, not pip", ("pip", "uv")),
        ("Use bun instead of npm.", ("npm", "bun")),
        ("pnpm, not npm", ("npm", "pnpm")),
        ("No, use `uv add` instead of `pip install` here", ("pip install", "uv add")),
        ("Don’t use pip. Use uv instead.", ("pip", "uv")),
        ("prefer pathlib over os.path", ("os.path", "pathlib")),
        ("instead of yarn, use pnpm", ("yarn", "pnpm")),
        ("don't use uv instead of pip", None),
        ("should I use uv, not pip?", None),
        ("no, not that", None),
        ("use a file instead of the variable", None),
    ],
)
def test_a_plain_preference_gives_its_pair_in_the_right_direction(text, pair):
    assert pair_in(text) == pair


@pytest.mark.parametrize(
    ("said", "opposite"),
    [
        ("Always commit directly to main", "Never commit directly to main"),
        ("Run the tests before you commit", "Run the tests after you commit"),
        ("Add docstrings to private functions", "Remove docstrings from private functions"),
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
