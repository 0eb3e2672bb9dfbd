"""What a person wrote or undid outlives every sync that they did not ask for."""

import shutil

import pytest

from rulewheel.checks.managed_block import BEGIN, END
from rulewheel_app.local.place import Place
from rulewheel_app.services.spool.background import drain
from tests.app.destinations.team import BUNDLE, NO_EVAL, NO_PRINT, code_check

EXAMPLE = f"{BEGIN}\nThe rules go here.\n{END}\n"
PROCESS = "Run the tests before committing."


def start_conversation(mine):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in mine.cli.environment.items():
            patch.setenv(name, value)
        drain(Place.around(str(mine.top)), catch_up=True)


def replacing(path, old, new):
    def change(mine):
        file = mine.only_file(path) if (mine.top / path).is_dir() else path
        mine.cli.write({file: mine.text(file).replace(old, new)})

    return change


@pytest.mark.parametrize("remembered", [True, False])
@pytest.mark.parametrize(
    ("change", "said"),
    [
        (replacing("AGENTS.md", END, f"- Mine.\n{END}"), 'AGENTS.md: it has "- Mine."'),
        (replacing("AGENTS.md", "Follow these. The most important come first.", ""), "taken out"),
        (replacing(".rulewheel/ast-grep/rules", "info", "error"), "error"),
    ],
)
def test_only_a_sync_that_is_asked_for_overwrites_a_change(mine, change, said, remembered):
    mine.cli.ok("init", "--agent", "codex", "--no-backfill")
    mine.commit()
    mine.add(*NO_PRINT)
    mine.commit()
    change(mine)
    if not remembered:  # as when an earlier release wrote the files
        shutil.rmtree(mine.cli.home / "synced")
    files = mine.files()

    start_conversation(mine)
    assert said in mine.cli.ok("rules", "list").stderr
    assert said in mine.cli.run("doctor").stdout
    mine.cli.ok("proposals", "show", proposal := mine.propose(*NO_EVAL))
    approval = mine.cli.run("proposals", "approve", proposal)
    assert (approval.code, said in approval.stderr, mine.files()) == (1, True, files)

    assert said in mine.cli.ok("sync").stderr
    mine.add(PROCESS)


def test_a_formatters_bullets_and_quotes_hold_no_approval_back(mine):
    mine.cli.ok("init", "--agent", "codex", "--no-backfill")
    mine.add(*NO_PRINT)
    replacing("AGENTS.md", "\n- ", "\n* ")(mine)
    replacing(".rulewheel/ast-grep/rules", "'", '"')(mine)

    mine.add(*NO_EVAL)

    assert "AGENTS.md" in mine.holding("Do not evaluate")


def test_retiring_a_reverted_rule_settles_it(mine):
    mine.add(*NO_EVAL)
    mine.commit()
    rule = mine.add(*NO_PRINT)
    mine.commit()
    mine.repository.git("revert", "--no-edit", "HEAD")
    mine.cli.ok("rules", "retire", rule, "--reason", "Reverted.")
    mine.cli.ok("sync", "--check")


def test_files_from_a_teammate_or_an_older_branch_are_brought_up_to_date(mine, tmp_path):
    mine.add(*NO_PRINT)
    theirs = mine.clone(tmp_path / "theirs")
    theirs.add(*NO_EVAL)
    theirs.repository.git("switch", "--create", "rules")
    theirs.commit()
    theirs.repository.git("switch", "main")
    theirs.add(PROCESS)
    assert len(theirs.bundle()["rules"]) == 3


def test_conflict_markers_that_were_committed_are_settled_with_no_rule_lost(mine):
    sides = []
    for name, pattern in (("a", "print($A)"), ("b", "eval($A)")):
        check = code_check("python", {"pattern": pattern})
        mine.inherit({"id": name * 16, "statement": "No.", "check": check})
        sides.append(mine.text(BUNDLE))
    mine.cli.write({BUNDLE: "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n".format(*sides)})
    mine.commit()
    mine.cli.ok("sync", "--merge")
    assert (mine.flagged_lines(), mine.holding("<<<<<<<")) == ([1, 2], set())


def test_a_destination_that_came_with_a_clone_is_written_once_it_is_trusted(mine):
    setting = "destinations: [{name: x, path: README.md, keywords: [log], template: Obey.}]\n"
    mine.repository.commit({"rulewheel.yaml": setting, "README.md": "Ours.\n"})
    mine.cli.ok("proposals", "show", proposal := mine.propose(*NO_PRINT))
    assert "rulewheel trust" in mine.cli.run("proposals", "approve", proposal).stderr
    assert mine.text("README.md") == "Ours.\n"
    mine.cli.ok("trust")
    mine.cli.ok("sync")
    assert "Obey." in mine.text("README.md")


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{EXAMPLE}```\n",
        f"- So:\n\n  ~~~md\n  {BEGIN}\n  Mine.\n  {END}\n  ~~~\n",
        f"````\n```\n{EXAMPLE}```\n````\n".replace("\n", "\r\n"),
        f"So:\n\n    {BEGIN}\n    Mine.\n    {END}\n",
        f"<details>\n```\n{BEGIN}\n```\n</details>\n",
        f"<pre>\n{EXAMPLE}</pre>\n",
        f"```\n{EXAMPLE}",
    ],
)
def test_markers_that_are_shown_as_code_are_the_persons_text(mine, text):
    mine.cli.write({"CLAUDE.md": text})
    rule = mine.add(PROCESS, "--wrong", "git commit", "--right", "make test")
    mine.cli.ok("sync", "--check")
    written = (mine.top / "CLAUDE.md").read_bytes().decode()
    assert (written.startswith(text), PROCESS in written) == (True, True)
    mine.cli.ok("rules", "retire", rule, "--reason", "Done.")
    assert (mine.top / "CLAUDE.md").read_bytes().decode() == text


def test_a_link_that_git_checked_out_as_a_file_is_left_alone(mine, tmp_path):
    mine.cli.write({"AGENTS.md": "Ours.\n"})
    (mine.top / "CLAUDE.md").symlink_to("AGENTS.md")
    mine.commit()
    mine.repository.git("clone", "--quiet", "-c", "core.symlinks=false", ".", f"{tmp_path}/w/work")
    plain = mine.new(tmp_path / "w")
    plain.repository.git("config", "core.symlinks", "false")

    plain.add(PROCESS)

    assert plain.text("CLAUDE.md") == "AGENTS.md"
    assert "core.symlinks" in plain.cli.run("doctor").stdout
    plain.clone(tmp_path / "linked").cli.ok("sync", "--check")


def test_no_new_file_hides_instructions_that_an_agent_read(mine):
    mine.cli.write({"api/AGENTS.md": "Ours.\n", ".claude/settings.json": "{}"})
    mine.add(PROCESS)
    assert ("CLAUDE.md" in mine.files(), PROCESS in mine.text("AGENTS.md")) == (False, True)


def test_a_new_agents_file_points_to_the_instructions_that_there_were(mine):
    mine.cli.write({"CLAUDE.md": "Ours.\n"})
    rule = mine.add(*NO_PRINT)
    assert "CLAUDE.md" in mine.text("AGENTS.md")
    mine.cli.ok("rules", "retire", rule, "--reason", "Done.")
    assert "AGENTS.md" not in mine.files()


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"AGENTS.override.md": "Mine.\n"}, "AGENTS.override.md"),
        ({"AGENTS.md": "Long.\n" * 6000}, "32 KiB"),
        ({"api/AGENTS.md": "Later.\n"}, "does not read api/AGENTS.md"),
    ],
)
def test_instructions_that_an_agent_will_not_read_are_named(mine, files, named):
    mine.add(PROCESS)
    mine.cli.write(files)
    assert named in mine.cli.ok("sync").stderr
    assert named in mine.cli.run("doctor").stdout


@pytest.mark.parametrize("place", ["A proposal quotes", "Run the shell"])
def test_lines_added_to_the_slash_command_outlive_init_and_uninstall(mine, place):
    path = ".claude/commands/rulewheel.md"
    mine.cli.ok("init", "--agent", "claude", "--no-backfill")
    replacing(path, place, f"Answer in French.\n{place}")(mine)
    mine.cli.ok("init", "--agent", "claude", "--no-backfill")
    mine.cli.ok("uninstall")
    assert "Answer in French." in mine.text(path)
