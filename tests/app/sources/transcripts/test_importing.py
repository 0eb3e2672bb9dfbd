import shutil

import pytest

from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.wire import encode
from rulewheel.language.detector.prompt_event import correction_data, prompt_id
from rulewheel.language.detector.score import detect
from tests.app.hooks.agents import stored
from tests.app.sources.transcripts.chats import Claude, Codex, specstory, words
from tests.support.prompts import PRIVATE_FILE, WITH_A_FILE
from tests.support.repository import Repository
from tests.support.samples import START

UV, PNPM = "use uv instead of pip", "use pnpm instead of npm"


def imported(cli, *options):
    return cli.ok("import", "transcripts", "--json", *options).json


def hook_catches(cli, conversation, turn, text):
    data = correction_data(detect(text), reacted_to="Its own account.", conversation=conversation)
    id_ = prompt_id(conversation, turn, text)
    event = Event(id_, "any", START, CorrectionCaptured(**data), "rulewheel/prompt")
    cli.ok("import", "journal", "-", stdin=encode(event).decode())


@pytest.mark.parametrize("agent", [Claude, Codex])
def test_it_finds_the_chats_of_every_worktree_and_subfolder_and_no_others(cli, home, agent):
    repository, beside = Repository(cli.folder), cli.folder.with_name
    repository.commit({"web/a.py": ""})
    repository.git("worktree", "add", str(beside("hotfix")))
    Repository(cli.folder / "vendor")
    own = [cli.folder, cli.folder / "web", cli.folder / "deleted", beside("hotfix")]
    others = [beside("my_shop2"), beside("my-shop"), cli.folder / "vendor", cli.folder.parent]
    for number, folder in enumerate(own + others):
        agent(folder).user(f"use new{number} instead of old{number}").save(home)

    imported(cli.within(cli.folder / "web"))

    assert sorted(words(cli)) == [f"use new{n} instead of old{n}" for n in range(len(own))]


def test_it_looks_where_the_agents_variables_point(cli, tmp_path):
    Claude(cli.folder).user(UV).save(tmp_path)
    Codex(cli.folder).user(PNPM).save(tmp_path)
    assert "Found no chat" in cli.ok("import", "transcripts").stderr

    cli.variables.update(CLAUDE_CONFIG_DIR=f"{tmp_path}/.claude", CODEX_HOME=f"{tmp_path}/.codex")

    assert imported(cli)["added"] == 2


def test_a_second_import_reads_only_what_has_changed(cli, home):
    chat = Claude(cli.folder).user(UV)
    chat.save(home)
    Codex(cli.folder).user("use rg instead of grep").save(home)
    imported(cli)
    chat.user(PNPM).save(home)

    second, third, again = imported(cli), imported(cli), imported(cli, "--again")

    assert (second["transcripts"], second["unchanged"], second["added"]) == (1, 1, 1)
    assert (third["transcripts"], third["unchanged"]) == (0, 2)
    assert (again["transcripts"], again["added"], again["known"]) == (2, 0, 3)


@pytest.mark.parametrize("keeps_turns", [True, False])
def test_a_fork_adds_only_what_is_new_in_it(cli, home, keeps_turns):
    chat = Claude(cli.folder).user(UV)
    chat.save(home)
    imported(cli)
    chat.fork(keeps_turns).user(PNPM).save(home)

    imported(cli)

    assert words(cli) == [UV, PNPM]


def test_the_same_words_said_again_are_a_new_correction(cli, home):
    Claude(cli.folder).user(UV).says("Sorry.").user(UV).save(home)
    Codex(cli.folder).user(UV).save(home)

    assert imported(cli)["added"] == 3


@pytest.mark.parametrize("hook_first", [True, False])
@pytest.mark.parametrize("agent", [Claude, Codex])
def test_what_the_hook_catches_too_counts_once(cli, home, agent, hook_first):
    chat = agent(cli.folder).user(UV)
    chat.save(home)
    steps = [lambda: hook_catches(cli, chat.id, chat.turn, UV), lambda: imported(cli)]

    for step in steps if hook_first else reversed(steps):
        step()

    assert words(cli) == [UV]
    assert cli.items("dead-letters") == []


@pytest.mark.parametrize("first", ["hook", "transcript", "copy"])
def test_specstorys_copy_of_a_chat_counts_once(cli, home, first):
    chat = Claude(cli.folder).user(UV)
    file = chat.save(home)
    cli.write({".specstory/history/chat.md": specstory(chat.id, ("User", UV))})
    if first == "hook":
        hook_catches(cli, chat.id, chat.turn, UV)
        shutil.rmtree(home)
    else:
        imported(cli, str(file) if first == "transcript" else ".specstory")

    imported(cli)

    assert words(cli) == [UV]


@pytest.mark.parametrize("what", [["--containing", "uv"], ["--all"]])
def test_a_forgotten_prompt_does_not_come_back_from_any_copy(cli, home, what):
    chat = Claude(cli.folder).user(UV)
    hook_catches(cli, chat.id, chat.turn, UV)
    cli.ok("forget", *what, "--yes")
    cli.write({".specstory/history/chat.md": specstory(chat.id, ("User", UV))})
    imported(cli)
    chat.fork().save(home)
    chat.save(home)

    assert imported(cli, "--again")["added"] == 0
    assert words(cli) == []


@pytest.mark.parametrize("agent", [Claude, Codex])
def test_a_file_that_a_past_prompt_refers_to_is_never_stored(cli, home, agent):
    chat = agent(cli.folder)
    for shape in WITH_A_FILE:
        for typed in ("summarise", UV):
            chat.user(shape.format(typed=typed, file=PRIVATE_FILE))
    chat.save(home)

    imported(cli)

    assert set(words(cli)) == {UV, f"{UV} @notes.md"}
    assert b"zebra" not in stored(cli)
