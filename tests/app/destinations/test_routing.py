import json

import pytest

from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from tests.app.destinations.team import NO_PRINT
from tests.support.samples import START

SAID = "ugh, please never edit an applied migration by hand ${slug}"


def custom(path="docs/database.md", **more):
    destination = {"name": "database", "path": path, "keywords": ["migration"]} | more
    return {"rulewheel.yaml": json.dumps({"project": "shop", "destinations": [destination]})}


def say_three_times(mine):
    said = CorrectionCaptured(
        content={"form": "text", "text": SAID}, score=85, signals=("negation", "after_edit")
    )
    deployment = Deployment(Settings(home=mine.cli.home, embedder="none"), print)
    deployment.append([admit(Event(f"said-{n}", "shop", START, said)) for n in range(3)])
    deployment.close()
    mine.cli.ok("drain")
    return mine.cli.only("proposals")["id"]


@pytest.mark.parametrize(
    ("rule", "kind"),
    [
        (("No print in migrations.", *NO_PRINT[1:]), "custom"),
        (("Before logging, format.", *NO_PRINT[1:]), "pattern_scanner"),
        (("Use uv.", "--command", "pip", "--fix", "uv pip"), "pattern_scanner"),
        (("Say userId.", "--literal", "user_id"), "pattern_scanner"),
        (("Ask before you delete a branch.",), "process"),
        (("Say allow list.", "--literal", "white list", "--scope", "*.md"), "corrections"),
        (("Name a transmigration `run`.",), "corrections"),
    ],
)
def test_a_rule_is_written_where_its_preview_said(mine, rule, kind):
    mine.cli.write(custom())
    proposal = mine.propose(*rule)
    destination = mine.cli.ok("proposals", "show", proposal, "--json").json["destination"]
    assert destination["kind"] == kind
    shown = mine.cli.ok("proposals", "show", proposal).stdout
    assert destination["reason"] in shown
    assert "instruction files if they have room" in shown
    mine.cli.approve(proposal)
    path = mine.only_file(destination["path"]) if kind == "pattern_scanner" else destination["path"]
    assert mine.holding(rule[0]) == {mine.only_file(), "AGENTS.md", path}


def test_a_template_gets_the_prompt_its_score_and_its_signals_in_one_pass(mine):
    template = "${destination_name}; ${score}; ${signals_csv}; ${prompt_preview}; $HOME; ${date}"
    mine.cli.write(custom(template=template) | {"docs/database.md": "# Database\n"})
    proposal = say_three_times(mine)
    assert "Score 85: negation, after_edit" in mine.cli.ok("proposals", "show", proposal).stdout
    mine.cli.using(at="2025-04-01").approve(proposal)
    entry = f"database; 85; negation,after_edit; {SAID}; $HOME; 2025-04-01\n"
    assert entry in mine.text("docs/database.md")
    mine.clone(mine.top.parent / "ci").cli.ok("sync", "--check")

    mine.cli.write({"rulewheel.yaml": None})
    mine.cli.ok("sync")
    assert mine.text("docs/database.md") == "# Database\n"
    assert mine.holding("ugh, please") == set()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"template": "${statement}"}, "there is no ${statement}"),
        ({"template": "${date"}, "never closed"),
        ({"path": "../notes.md"}, "within the project"),
        ({"path": "/notes.md"}, "within the project"),
        ({"path": "scripts/build.sh"}, "must end in"),
        ({"keywords": []}, "keywords"),
    ],
)
def test_a_wrong_destination_is_a_wrong_setting(mine, fields, cause):
    mine.cli.write(custom(**fields))
    result = mine.cli.run("sync")
    assert (result.code, cause in result.stderr) == (2, True)


def test_a_destination_in_gits_folder_is_refused(mine):
    mine.inherit({"statement": "Name each migration."})
    mine.cli.write(custom(".git/notes.md"))
    assert "git's own folder" in mine.cli.run("sync").stderr
