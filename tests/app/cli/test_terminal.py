import pytest

from tests.support.cli import Cli
from tests.support.samples import change, remark

pytestmark = pytest.mark.embedded_only


def test_escapes_and_markup_in_peoples_text_stay_text(cli: Cli) -> None:
    text = "[bold]Mind[/oops] \x1b[2J \x9b \u202e :smile: this"
    cli.ingest(remark(number, text) for number in range(3))
    id_ = cli.only("proposals")["id"]
    outputs = [cli.ok("proposals", "list"), cli.ok("proposals", "show", id_)]
    outputs += [cli.ok("rules", "show", cli.approve(id_)), cli.ok("rules", "list")]
    outputs += [cli.ok("rules", "search", "this")]
    for output in outputs:
        assert "[bold]Mind[/oops]" in output.stdout
        assert ":smile:" in output.stdout
        assert not set(output.stdout) & set("\x1b\x9b\u202e")


@pytest.mark.parametrize(
    "locale",
    [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}],
    ids=["cp1252", "ascii"],
)
def test_a_narrow_locale_breaks_no_output(cli: Cli, locale: dict[str, str]) -> None:
    cli.ingest(change("print", n, "print(NOUN, '日本')", "log(NOUN, '日本')") for n in range(3))
    cli.variables.update(locale, PYTHONUTF8="0")
    shown = cli.spawn("proposals", "show", cli.only("proposals")["id"])
    assert (shown.code, shown.stderr) == (0, "")
    assert "\\u65e5" in shown.stdout
    assert "日本" in cli.spawn("export").stdout


@pytest.mark.parametrize("command", ["--help", "rules list"])
def test_a_command_that_only_reads_loads_no_model(cli: Cli, command: str) -> None:
    cli = cli.using(embedder="minilm", model="openai:scripted")
    cli.variables["PYTHONPROFILEIMPORTTIME"] = "1"
    result = cli.spawn(*command.split())
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.code == 0
    assert imported & {"typer", "onnxruntime", "pydantic_ai"} == {"typer"}


def test_the_demo_goes_from_a_caught_mistake_to_a_proven_rule_and_keeps_nothing(cli: Cli) -> None:
    result = cli.spawn("demo")
    assert result.code == 0, result.stderr
    assert "reports.py:5:" in result.stdout
    assert "report.generated_at = datetime.now(UTC)" in result.stdout
    assert all(words in result.stdout for words in ("SIMULATED", "proven;", "fell: 0.00x"))
    denied, tested, pushed = result.stdout.split("agent> Bash: ")[1:]
    assert all(words in denied for words in ("git push\nRulewheel denied", "Run `pytest`"))
    assert "Allowed." in tested
    assert pushed.startswith("git push\nAllowed.")
    assert not cli.home.exists()
