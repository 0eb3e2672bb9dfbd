import pytest

from tests.library.learning.lessons import LESSONS, file_of, rows_of


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_three_corrections_teach_a_check_that_finds_and_fixes_the_next_mistake(cli, lesson):
    cli.learn(rows_of(lesson.suffix, lesson.corrections))
    mistake, innocent = f"new.{lesson.suffix}", f"fine.{lesson.suffix}"
    cli.write(
        {
            mistake: file_of(lesson.suffix, lesson.mistake),
            innocent: file_of(lesson.suffix, lesson.innocent),
        }
    )

    assert [finding["path"] for finding in cli.findings(mistake, innocent)] == [mistake]

    cli.ok("check", "--fix", "--unsafe-fixes", mistake)
    expected = lesson.mistake if lesson.fixed is None else lesson.fixed
    assert (cli.folder / mistake).read_text() == file_of(lesson.suffix, expected)


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("python: a keyword argument is added", "Pass `timeout=10` to `requests.get(...)`."),
        (
            "python: a keyword argument is dropped",
            "Do not pass `verify=False` to `requests.get(...)`.",
        ),
        ("python: a comparison with None", "Use `x is None` instead of `x == None`."),
        (
            "javascript: a debugging statement is deleted",
            "Do not leave `console.log(...)` in the code.",
        ),
        ("go: a verb inside a string", 'In `fmt.Errorf("...", ...)`, write `%w` instead of `%v`.'),
        ("rust: a macro", "Use `info!(...)` instead of `println!(...)`."),
        ("a file with no grammar", "Use `npm ci` instead of `npm install`."),
    ],
)
def test_a_statement_reads_as_a_person_would_write_it(cli, name, statement):
    lesson = next(lesson for lesson in LESSONS if lesson.name == name)
    cli.ingest(rows_of(lesson.suffix, lesson.corrections))

    assert cli.only("proposals")["statement"] == statement
