import json
import shutil
from dataclasses import replace

import pytest

from tests.app.hooks.agents import Agent
from tests.support.repository import Repository, write_files
from tests.support.samples import MISTAKE, utcnows

PNPM = "statement: Use pnpm.\ncheck: {kind: command, command: npm, rewrite: pnpm}\n"
PRINT = """statement: Do not print.
check: {kind: code, rules: [{language: python, rule: {pattern: print($A)}}]}
"""
PACK = {"pack.yaml": "name: house\n", "rules/pnpm.yaml": PNPM, "rules/print.yaml": PRINT}


def approved(cli, *call):
    digest = cli.ok("packs", *call, "--json").json["digest"]
    return cli.ok("packs", *call, "--approve", digest, "--json").json


def test_a_pinned_pack_is_previewed_and_then_holds_in_a_clone_without_its_source(shop, tmp_path):
    source = Repository(tmp_path / "house")
    commit = source.commit(PACK)
    call = "add", source.path.as_uri(), "--rev", commit, "--enforce"
    shop.write({"a.py": "print(1)\n"})

    preview = shop.ok("packs", *call).stdout
    assert "a.py:1" in preview
    assert "Replay:" in preview
    assert not (shop.folder / ".rulewheel").exists()
    approved(shop, *call)
    shutil.rmtree(source.path)

    assert Agent(shop).runs("npm install").input["command"] == "pnpm install"
    assert "Do not print." in (shop.folder / "AGENTS.md").read_text()
    assert json.loads((shop.folder / ".rulewheel/rules.json").read_text())["format"] > 2
    clone = replace(shop, home=tmp_path / "other")
    assert clone.run("check", "a.py").code == 1
    clone.ok("sync", "--check")
    assert not Agent(clone).runs("npm install").input
    assert "runs `pnpm`" in clone.ok("trust").stdout
    assert Agent(clone).runs("npm install").input


def test_a_rule_stays_off_through_an_update_and_a_changed_one_returns_to_shadow(shop, tmp_path):
    write_files(tmp_path / "house", PACK)
    pnpm, printing = (r["id"] for r in approved(shop, "add", "../house", "--enforce")["rules"])
    repository = Repository(shop.folder)
    repository.git("add", ".")
    repository.commit({})
    assert "packs switch" in shop.run("rules", "retire", pnpm, "--reason", "No.").stderr
    shop.ok("packs", "switch", pnpm[:8], "off")
    assert "in pack house, this change takes it away" in shop.ok("check", "--base", "HEAD").stdout
    assert "up to date" in shop.ok("packs", "update", "house").stdout

    write_files(tmp_path / "house", {"rules/print.yaml": PRINT.replace("print(", "pprint(")})
    stale = shop.ok("packs", "update", "house", "--json").json["digest"]
    write_files(tmp_path / "house", {"rules/print.yaml": PRINT.replace("print(", "echo(")})
    assert shop.run("packs", "update", "house", "--approve", stale).code == 1
    approved(shop, "update", "house")

    assert {r["id"]: (r["pack"], r["in_force"], r["shadow"]) for r in shop.items("rules")} == {
        pnpm: ("house", False, True),
        printing: ("house", True, True),
    }
    assert "from pack house" in shop.ok("rules", "show", printing).stdout
    assert not Agent(shop).runs("npm install").input

    file = shop.folder / ".rulewheel/packs/house.json"
    file.write_text(file.read_text().replace("echo(", "never("))
    assert "not those that were approved" in shop.run("check", ".").stderr
    shop.ok("packs", "remove", "house")
    assert shop.items("rules") == []


def test_a_projects_rules_become_a_pack_without_the_names_of_its_files(shop, blog, tmp_path):
    shop.learn(rows := utcnows())
    shop.ok("packs", "export", str(tmp_path / "shared"))

    written = "".join(file.read_text() for file in (tmp_path / "shared").rglob("*.yaml"))
    assert [row["path"] for row in rows if row["path"] in written] == []
    approved(blog, "add", "../shared")
    blog.write({rows[0]["path"]: MISTAKE})
    assert [one["shadow"] for one in blog.findings(".")] == [True]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("ext::true",), "a folder, or a git URL"),
        (("--", "--upload-pack=true"), "a folder, or a git URL"),
        (("../house", "--rev=--all"), "--rev must be"),
        (("../house", "--path", ".."), "within the source"),
        (("../house",), "is a link"),
        (("../house", "--rev", "main"), "is a link"),
        (("../house", "--path", "big"), "under 256 KiB"),
        (("../house", "--path", "big", "--rev", "main"), "under 256 KiB"),
        (("../nowhere",), "there is no pack.yaml"),
    ],
)
def test_a_source_that_could_run_or_read_something_else_is_refused(shop, tmp_path, call, cause):
    source = Repository(tmp_path / "house")
    source.stage(PACK | {"big/pack.yaml": "#" * 300_000})
    (tmp_path / "outside.yaml").write_text(PNPM)
    (source.path / "rules/link.yaml").symlink_to(tmp_path / "outside.yaml")
    source.git("add", ".")
    source.commit({})

    assert cause in shop.run("packs", "add", *call).stderr


def test_an_agent_needs_a_person_to_change_packs_or_personal_rules(shop):
    calls = ["packs add x --approve 1", "packs switch x off", "personal import x", "init --global"]
    commands = [f"rulewheel {call}" for call in (*calls, "--personal rules retire x")]
    commands += ["rm .rulewheel/packs/house.json", f"rm {shop.home}/personal/rules.json"]

    assert all(Agent(shop).tries("Bash", command=each).decision for each in commands)
    assert not Agent(shop).tries("Bash", command="rulewheel packs list").decision
