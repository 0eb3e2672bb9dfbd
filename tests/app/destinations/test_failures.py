import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from rulewheel.errors import RulewheelError
from rulewheel_app.destinations.write_together import FileEdit, write_together
from tests.app.destinations.team import NO_EVAL, NO_PRINT, Checkout

# The real command, killed as it is about to rename its Nth file. One import serves every N.
KILLED = """
import os, signal, sys
from rulewheel_app.cli.main import run
import rulewheel_app.services.sync.sync_files

def kill_at(event, arguments):
    global left
    if event == "os.rename" and ".syncing" in str(arguments[0]) and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)

for line in sys.stdin:
    left = int(line)
    if not os.fork():
        sys.addaudithook(kill_at)
        os.dup2(2, 1)
        os._exit(run(["sync"]))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture
def due(mine):
    """Its journal has a rule that its files lack."""
    mine.cli.write({"CLAUDE.md": "Mine.\n"})
    mine.add(*NO_EVAL)
    unsynced = Checkout(mine.cli.using(auto_sync="false"), mine.repository)
    unsynced.add(*NO_PRINT, "--scope", "src/**")
    mine.commit()
    return mine


def test_a_kill_at_any_rename_tears_no_file_and_the_next_sync_finishes(due):
    old = due.files()
    written = due.cli.ok("sync", "--json").json["written"]
    new = due.files()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-c", KILLED]
    with subprocess.Popen(command, cwd=due.top, env=due.cli.environment, **pipes) as runner:
        for renames in count():
            due.cli.write(dict.fromkeys(new) | old)
            runner.stdin.write(b"%d\n" % renames)
            runner.stdin.flush()
            if int(runner.stdout.readline()) != -signal.SIGKILL:
                break
            assert all(due.files().get(path) in (old.get(path), new[path]) for path in new)
            assert ".syncing" not in due.repository.git("status", "--short", "-uall")
            assert due.cli.run("sync", "--check").code == 1
            due.cli.ok("sync")
            assert due.files() == new
    assert renames == len(written) > 3


def test_a_write_that_runs_out_of_room_changes_nothing(due):
    resource = pytest.importorskip("resource")
    due.cli.write({"AGENTS.md": "Mine.\n" * 500_000})
    old, limits = due.files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_500_000, limits[1]))
    try:
        result = due.cli.run("sync")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.code, "cannot write AGENTS.md" in result.stderr) == (1, True)
    assert due.files() == old


def test_a_failure_part_way_puts_the_earlier_files_back(due):
    due.cli.write({".claude": "A file, where the rules' folder should be."})
    old = due.files()
    assert "cannot write .claude/rules/" in due.cli.run("sync").stderr
    assert due.files() == old


def test_an_approval_whose_files_fail_stands_and_a_repeat_writes_them(mine):
    mine.cli.write({"AGENTS.md": "Mine.\n"})
    (mine.top / "AGENTS.md").chmod(0o444)
    proposal = mine.propose(*NO_PRINT)
    result = mine.cli.run("proposals", "approve", proposal)
    assert (result.code, "is recorded" in result.stderr) == (1, True)
    assert set(mine.files()) == {"AGENTS.md"}
    assert mine.flagged_lines() == [1]
    (mine.top / "AGENTS.md").chmod(0o644)
    mine.cli.ok("proposals", "approve", proposal)
    mine.cli.ok("sync", "--check")


def test_a_file_that_a_person_saves_meanwhile_is_not_overwritten(tmp_path: Path):
    made, saved = tmp_path / "new/made.md", tmp_path / "saved.md"
    saved.write_text("Just saved.")
    edits = [FileEdit("made", made, None, b"x"), FileEdit("saved", saved, b"Older.", b"Synced.")]
    with pytest.raises(RulewheelError, match="saved changed"):
        write_together(edits, tmp_path / "own/stage")
    assert (list(tmp_path.iterdir()), saved.read_text()) == ([saved], "Just saved.")


def test_approvals_at_once_all_reach_the_files(mine):
    proposals = [mine.propose(f"Keep habit {number}.") for number in range(2)]
    results = mine.cli.at_once(("proposals", "approve", proposal) for proposal in proposals)
    assert [result.code for result in results] == [0, 0]
    assert mine.text("AGENTS.md").count("Keep habit") == 2
    mine.cli.ok("sync", "--check")
