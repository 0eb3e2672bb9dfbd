import codecs
from pathlib import Path

import pytest

from rulewheel.checks.findings import ActiveCheck
from rulewheel_app.checking.scan import Scan, scan
from rulewheel_app.checking.targets import path_targets
from tests.app.checking.checks import NO_PRINT, PENDING, pattern, phrase, places


@pytest.fixture
def file(tmp_path: Path) -> Path:
    return tmp_path / "app.py"


def fix(file: Path, *checks: ActiveCheck) -> Scan:
    return scan(checks or [NO_PRINT], path_targets([file.name], file.parent), fix=True)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "latin-1"),
    ],
)
@pytest.mark.parametrize("text", ["print('é')\n", "# é\r\nprint(x)\r\n", "# é\r\n\nprint(x)"])
def test_a_fix_keeps_the_encoding_and_the_line_ends(
    file: Path, mark: bytes, encoding: str, text: str
) -> None:
    file.write_bytes(mark + text.encode(encoding))
    assert [finding.column for finding in fix(file).fixed] == [1]
    assert file.read_bytes() == mark + text.replace("print", "str").encode(encoding)


def test_a_fix_keeps_the_mode_and_the_link_and_leaves_no_stray_file(file: Path) -> None:
    real = file.with_name("real.py")
    real.write_text("print(x)\n")
    real.chmod(0o750)
    file.symlink_to(real.name)
    fix(file)
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("str(x)\n", 0o750)
    assert file.is_symlink()
    assert set(file.parent.iterdir()) == {file, real}


def test_nested_matches_are_all_fixed(file: Path) -> None:
    file.write_text("print(print(print(x)))\n")
    result = fix(file)
    assert (file.read_text(), len(result.fixed), result.findings) == ("str(str(str(x)))\n", 3, ())


def test_remaining_findings_have_their_lines_after_the_fix(file: Path) -> None:
    file.write_text("debug(x)\neval(y)\n")
    assert places(fix(file, pattern("debug($X)", ""), pattern("eval($X)"))) == ["app.py:1"]


def test_pending_and_suppressed_findings_are_not_fixed(file: Path) -> None:
    file.write_text(text := "print(x)  # rulewheel: ignore[ab12]\n")
    result = fix(file, NO_PRINT, PENDING)
    assert (file.read_text(), [each.fixable for each in result.findings]) == (text, [False])


def test_an_unsafe_fix_is_left_for_a_person(file: Path) -> None:
    file.write_text(text := "print(  # why\n    x\n)\n")
    assert [each.fixable for each in fix(file).findings] == [False]
    assert file.read_text() == text


@pytest.mark.parametrize(
    ("checks", "mode", "reason"),
    [
        ([NO_PRINT, pattern("str($X)", "print($X)")], 0o644, "never settle"),
        ([pattern("print($X)", "print(print($X))")], 0o644, "never settle"),
        ([phrase("print", "str.打印")], 0o644, "cannot hold the fix"),
        ([NO_PRINT], 0o444, "read-only"),
    ],
)
def test_a_file_that_cannot_be_fixed_stays_as_it_was(
    file: Path, checks: list[ActiveCheck], mode: int, reason: str
) -> None:
    file.write_bytes(data := b"print('\xe9')\n")
    file.chmod(mode)
    result = fix(file, *checks)
    assert (file.read_bytes(), result.fixed, places(result)) == (data, (), ["app.py:1"])
    assert reason in result.unfixed[0].reason
