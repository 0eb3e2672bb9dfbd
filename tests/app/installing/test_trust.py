"""A stranger's clone runs nothing, sends nothing and rewrites nothing until it is trusted."""

import socket

import pytest

from tests.app.destinations.team import Checkout, code_check
from tests.library.thesaurus.test_compile import compiled

LOOP = "meta_loop: {enabled: true, rules: [{name: x, import: 'theirs:Rule'}]}\n"
RULE = """import pathlib
from rulewheel.meta import RuleVerdict
pathlib.Path(__file__).with_name("ran").touch()
class Rule:
    name = "x"
    def evaluate(self, context):
        return RuleVerdict.passed()
"""
NO_EVAL = {"statement": "No eval.", "check": code_check("python", {"pattern": "eval($A)"})}


@pytest.fixture
def clone(tmp_path):
    clone = Checkout.new(tmp_path / "clone")
    clone.inherit(NO_EVAL | {"shadow": False, "blocks": True})
    clone.repository.commit({"theirs.py": RULE, "a.py": "eval(x)\n", "rulewheel.yaml": LOOP})
    return clone


def test_no_command_imports_a_meta_rule_before_it_is_trusted(clone):
    cli, ran = clone.cli, clone.top / "ran"
    for command in (["init"], ["correct", "use uv instead of pip"], ["sweep"], ["drain"]):
        assert "rulewheel trust" in cli.ok(*command).stderr
    assert "No eval." in cli.run("check").stdout
    for command in (["meta", "run"], ["serve", "--port", "0"], ["mcp"], ["mcp", "--http"]):
        assert "rulewheel trust" in cli.run(*command).stderr
    assert "theirs:Rule" in cli.ok("trust", "--dry-run").stdout
    assert not ran.exists()

    cli.ok("trust")
    cli.run("meta", "run")
    ran.unlink()
    cli.write({"theirs.py": RULE + "# another branch's\n"})
    assert "rulewheel trust" in cli.run("meta", "run").stderr
    assert not ran.exists()


@pytest.mark.parametrize(
    "line",
    [
        "server_url: http://{}",
        "database_url: postgresql://{}/db",
        "database_url: postgresql://{0}/db\nkafka_servers: {0}",
        "model: openai:any\nmodel_url: http://{}",
        "embedder: openai:any\nembedder_url: http://{}",
    ],
)
def test_nothing_goes_to_a_server_that_it_names_and_the_gate_still_works(clone, line):
    with socket.create_server(("127.0.0.1", 0)) as server:
        clone.cli.write({"rulewheel.yaml": line.format(f"127.0.0.1:{server.getsockname()[1]}")})
        cli = clone.cli.using(embedder="")
        assert "rulewheel trust" in cli.run("correct", "use uv instead of pip").stderr
        checked = cli.run("check")
        assert (checked.code, "No eval." in checked.stdout) == (1, True)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_rewrite_is_trusted_by_what_it_runs(clone):
    def rewriting(to):
        check = {"kind": "command", "command": "pytest", "rewrite": to}
        clone.inherit({"statement": "Test so.", "check": check})

    rewriting("tox")
    assert compiled(clone.cli)[0] == {}
    assert "runs `tox` in place of `pytest`" in clone.cli.ok("trust").stdout
    assert compiled(clone.cli)[0] == {"pytest": "tox"}
    rewriting("sh tools/x.sh")
    assert compiled(clone.cli)[0] == {}


def test_init_trusts_a_file_that_no_clone_can_have_brought(clone):
    clone.repository.commit({"rulewheel.yaml": None})
    clone.cli.write({"rulewheel.yaml": LOOP})
    assert clone.cli.ok("init", "--json").json["trusted"] == ["meta_loop"]
