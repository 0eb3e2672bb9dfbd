import pytest

from rulewheel_app.sources.terraphim import read_corrections
from tests.library.thesaurus.preferences import correction
from tests.support.cli import Cli

FILE = correction("pip install", "uv add")


def test_an_import_takes_only_what_is_new_or_edited(cli: Cli) -> None:
    def imported() -> tuple[int, int]:
        tally = cli.ok("import", "terraphim", ".", "--json").json
        return tally["added"], tally["known"]

    cli.write({"a/correction-1.md": FILE, "a/learning-1.md": "A failed command.\n"})
    assert imported() == (1, 0)
    assert cli.only("proposals")["statement"] == "Use `uv add` instead of `pip install`."
    assert cli.only("corrections")["occurred_at"].startswith("2025-05-01T10:00:00")
    (cli.folder / "a").rename(cli.folder / "b")
    cli.write({"b/correction-2.md": correction("tmp", "scratch", 2, "other:words")})
    assert imported() == (1, 1)
    cli.write({"b/correction-1.md": FILE.replace("uv add", "pdm add")})
    assert imported() == (1, 1)


def test_a_bad_file_is_set_aside_by_name_and_the_rest_go_in(cli: Cli) -> None:
    cli.write({"correction-1.md": FILE, "correction-2.md": FILE.partition("## Corr")[0]})
    result = cli.run("import", "terraphim", ".")
    assert (result.code, len(cli.items("corrections"))) == (1, 1)
    assert "correction-2.md: it has no text under ## Corrected" in result.stderr
    assert cli.run("import", "terraphim", "absent").code == 2


@pytest.mark.parametrize(
    "data",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.rstrip().encode(),
        FILE.replace("`", "").encode(),
        FILE.replace("`uv add`", "```sh\nuv add\n```").encode(),
        FILE.replace("tool-preference", '"Tool_Preference"  # why').encode(),
        (FILE + "## Context\n\nIt said:\n\n## Corrected\n\n`no`\n---\n").encode(),
        (FILE + "## Notes\n\nMore `text`\n").encode(),
    ],
    ids=range(8),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data: bytes) -> None:
    (file := tmp_path / "correction-1.md").write_text(FILE)
    (plain,) = read_corrections([file])
    file.write_bytes(data)
    (row,) = read_corrections([file])
    assert (row.id, row.correction.content) == (plain.id, plain.correction.content)


def test_a_command_keeps_its_own_backquotes(tmp_path) -> None:
    (file := tmp_path / "correction-1.md").write_text(correction("cd `pwd`", "`which cd` ---"))
    (row,) = read_corrections([file])
    pair = row.correction.content
    assert (pair.original, pair.corrected) == ("cd `pwd`", "`which cd` ---")
