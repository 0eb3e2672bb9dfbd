import json

import pytest

from tests.library.thesaurus.preferences import correction, row
from tests.support.cli import Cli

COMPILE = ("learn", "compile", "--output", "out.json")


def written(cli: Cli) -> dict:
    return json.loads((cli.folder / "out.json").read_text())["data"]


def compiled(cli: Cli, *options: str) -> tuple[dict[str, str], dict[str, str]]:
    """The terms, and the reason for each original that was left out."""
    report = cli.ok(*COMPILE, "--json", *options).json
    terms = {key: entry["nterm"] for key, entry in written(cli).items()}
    return terms, {note["original"]: note["reason"] for note in report["left_out"]}


def proposal(cli: Cli, word: str) -> str:
    return next(item["id"] for item in cli.items("proposals") if word in item["statement"])


def test_a_tool_preference_compiles_at_once_and_other_types_are_reported(cli: Cli) -> None:
    cli.ingest([row("npm install", "bun install"), row("tmp", "scratch", kind="naming")])
    result = cli.ok(*COMPILE)
    assert json.loads((cli.folder / "out.json").read_text()) == {
        "name": "compiled_corrections",
        "data": {"npm install": {"id": 1, "nterm": "bun install", "url": None}},
    }
    assert result.stdout == "Compiled 1 correction(s) -> 1 total entries.\n"
    assert "Left out: `tmp` -> `scratch`" in result.stderr
    assert cli.ok("replace", stdin="npm install x\n").stdout == "bun install x\n"


def test_what_was_dismissed_or_retired_stays_out_even_if_a_file_says_it(cli: Cli) -> None:
    cli.ingest([row("npm", "bun"), row("pip", "uv pip"), row("grep", "rg"), row("ls", "eza")])
    compiled(cli)
    cli.ok("proposals", "dismiss", proposal(cli, "npm"))
    cli.ok("rules", "retire", cli.approve(proposal(cli, "pip")), "--reason", "Too slow.")
    cli.approve(proposal(cli, "grep"))
    cli.write({"l/correction-1.md": correction("npm", "bun", 9)})
    reasons = {"npm": "it was dismissed", "pip": "the rule is retired"}
    assert compiled(cli, "--merge-with", "out.json")[0] == {"grep": "rg", "ls": "eza"}
    assert compiled(cli, "--from", "l") == ({"grep": "rg", "ls": "eza"}, reasons)
    reasons["ls"] = "nobody has approved it"
    assert compiled(cli, "--approved-only") == ({"grep": "rg"}, reasons)


def test_a_fresh_clone_compiles_the_committed_rules_that_hold_everywhere(
    cli: Cli, tmp_path
) -> None:
    cli.write({".git/HEAD": "", ".rulewheel/project": "shop\n"})
    cli.ingest([row("npm", "bun"), row("pip", "uv pip")])
    cli.ok("proposals", "edit", scoped := proposal(cli, "pip"), "--scope", "api/**")
    cli.approve(scoped)
    cli.approve(proposal(cli, "npm"))
    cli.ok("sync")
    clone = Cli(tmp_path / "other home", cli.folder)
    clone.ok("trust")
    assert compiled(clone) == ({"npm": "bun"}, {"pip": "it holds only for some paths"})


def test_the_newest_wins_whatever_the_order_of_files_and_rows(cli: Cli) -> None:
    cli.ingest([row("npm", "bun", 5), row("npm", "deno", 2), row("pip", "poetry", 1)])
    files = [correction("pip", "uv", 9), correction("pip", "pdm", 3), correction("NPM", "yarn", 4)]
    cli.write({f"l/correction-{name}.md": text for name, text in enumerate(files)})
    assert compiled(cli, "--from", "l")[0] == {"npm": "bun", "pip": "uv"}


def test_chains_lead_to_their_end_and_the_oldest_in_a_cycle_is_left_out(cli: Cli) -> None:
    cli.ingest([row("npm", "yarn", 1), row("yarn", "pnpm", 2)])
    cli.ingest([row("grep", "rg", 4), row("rg", "grep", 3)])
    terms, reasons = compiled(cli)
    assert terms == {"npm": "pnpm", "yarn": "pnpm", "grep": "rg"}
    assert reasons["rg"].startswith("it would close a cycle with the newer `grep` -> `rg`")
    assert "it ends at `pnpm`, by `yarn` -> `pnpm`" in cli.ok(*COMPILE).stderr


def test_a_merge_keeps_curated_fields_and_ids_and_the_compiled_entry_wins(cli: Cli) -> None:
    curated = {
        "npm": {"id": 1, "nterm": "yarn", "display_value": "Yarn", "url": "y", "priority": 7},
        "pip": {"id": 2, "nterm": "uv", "url": "u", "action": "a", "trigger": "t", "pinned": True},
        "pip3": {"id": 2, "nterm": "uv", "url": None},
    }
    cli.write({"c.json": f'// Ours\n{{"data": {json.dumps(curated)},}}'.encode("utf-16")})
    cli.ingest([row("npm", "bun"), row("grep", "rg", 2)])
    summary = "Compiled 2 correction(s), merged with 3 curated entries -> 4 total entries.\n"
    assert cli.ok(*COMPILE, "--merge-with", "c.json").stdout == summary
    assert written(cli) == curated | {
        "npm": {"id": 3, "nterm": "bun", "url": None, "priority": 7},
        "grep": {"id": 4, "nterm": "rg", "url": None},
    }


def test_keys_are_lowercased_but_an_option_keeps_its_case(cli: Cli) -> None:
    cli.write({"l/correction-1.md": correction(" Git  branch -D ", "git branch -M")})
    assert compiled(cli, "--from", "l")[0] == {"git branch -d": "git branch -m"}
    replaced = cli.ok("replace", stdin="git branch -D a; git branch -d a").stdout
    assert replaced == "git branch -M a; git branch -d a"


def test_a_pair_that_cannot_be_a_rewrite_is_left_out_with_its_reason(cli: Cli) -> None:
    key = "ghp_" + "a1B2" * 9
    pairs = [("gh", f"gh --token {key}"), ("make", "a && b"), ("cat | wc", "wc"), ("ls", "ls")]
    cli.write({f"l/correction-{n}.md": correction(*pair) for n, pair in enumerate(pairs)})
    cli.write({"l/correction-bad.md": "Notes\n"})
    assert compiled(cli, "--from", "l") == (
        {},
        {
            "": "it has no front matter between two lines of ---",
            "gh": "it holds a secret",
            "make": "its correction is not one simple shell command",
            "cat | wc": "its original is not one simple shell command",
            "ls": "it changes nothing",
        },
    )
    assert key not in cli.ok(*COMPILE, "--from", "l").stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n,", "c.json: it is not JSON: line 2"),
        ("[]", '"data"'),
        ('{"data": {"a": {}}}', "'a' needs"),
    ],
)
def test_a_bad_curated_file_is_named_and_nothing_is_written(cli: Cli, text, cause) -> None:
    cli.write({"c.json": text})
    result = cli.run(*COMPILE, "--merge-with", "c.json")
    assert result.code == 1
    assert cause in result.stderr
    assert not (cli.folder / "out.json").exists()


def test_replace_passes_a_command_through_until_its_project_has_a_thesaurus(cli: Cli) -> None:
    cli.write({"l/correction-1.md": correction("npm", "bun")})
    compiled(cli.using(project="other"), "--from", "l")
    result = cli.ok("replace", stdin="npm i")
    assert result.stdout == "npm i"
    assert "no thesaurus yet" in result.stderr
    assert cli.run("replace", "--thesaurus", "absent.json").code == 2


@pytest.mark.parametrize(
    "data",
    [
        lambda name: b"echo \xff\xc3 \xc3\xa9\r\n%s i\x00\r\n" % name.encode(),
        lambda name: f"{name} é\r\n".encode("utf-16"),
    ],
    ids=["8", "16"],
)
def test_replace_keeps_every_other_byte(cli: Cli, data) -> None:
    cli.write({"t.json": '{"data": {"np": {"id": 1, "nterm": "./np"}}}'})
    given, expected = (data(name) for name in ("np", "./np"))
    assert cli.start("replace", "--thesaurus", "t.json").communicate(given) == (expected, b"")
