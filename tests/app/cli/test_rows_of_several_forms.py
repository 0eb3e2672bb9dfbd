from pathlib import Path

import pytest

from tests.app.http.api import in_thread
from tests.support.cli import Cli
from tests.support.samples import lines

ROW = {
    "path": "a.py",
    "before": 'mail("swordfish")\n',
    "after": 'mail(os.environ["SMTP"])\n',
    "text": "never write swordfish into the code",
}


@pytest.fixture
def cli(tmp_path: Path) -> Cli:
    return Cli(tmp_path / "home", tmp_path / "work").using(project="shop")


@pytest.mark.parametrize("named", [{}, {"id": "c1"}])
def test_each_form_is_kept_once_and_all_are_forgotten_together(cli: Cli, named: dict) -> None:
    cli.ingest([ROW | named])
    cli.ingest([ROW | named])
    change, _ = sorted(cli.items("corrections"), key=lambda one: one["path"] is None)
    journal = cli.ok("export").stdout
    assert "never write REDACTED into the code" in journal
    assert "swordfish" not in journal

    cli.ok("forget", change["id"], "--yes")
    cli.ingest([ROW | named])
    assert cli.items("corrections") == []


def test_one_change_in_two_forms_is_one_piece_of_evidence(cli: Cli) -> None:
    wrong, right = "a = yaml.load(p)\n", "a = yaml.safe_load(p)\n"
    row = {"before": wrong, "after": right}
    row |= {"original_diff": f"+{wrong}", "corrected_diff": f"+{right}"}
    cli.ingest(row | {"path": path} for path in ("a.py", "b.py"))
    assert cli.items("proposals") == []
    cli.ingest([row | {"path": "c.py"}])
    assert cli.only("proposals")["cluster_size"] == 3


def test_half_a_form_is_set_aside_and_a_filler_is_not(cli: Cli) -> None:
    rows = [ROW | {"original": "npm"}, {"text": "use uv", "before": "n/a", "after": "n/a"}]
    assert cli.run("ingest", "-", stdin=lines(rows)).code == 1
    assert len(cli.items("corrections")) == 3
    assert cli.only("dead-letters")["excerpt"] == "npm"


def test_the_api_keeps_each_form_too(cli: Cli) -> None:
    with in_thread(cli.home) as api:
        sent = ROW | {"id": "c1", "project_id": "shop"}
        assert api.post("feedback/corrections", json=sent).is_success
    cli.ingest([])
    assert {one["id"] for one in cli.items("corrections")} == {"c1", "c1-text"}
