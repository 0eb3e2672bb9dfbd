import pytest

from rulewheel.checks.scope import in_scope


@pytest.mark.parametrize(
    "scope", [("!tests/",), ("!tests",), ("!tests/**",), ("*.py", "!tests/"), ("**", "!/tests")]
)
def test_a_folder_that_is_excluded_is_out_of_scope_however_it_is_written(scope):
    assert not in_scope(scope, "tests/unit/test_app.py")
    assert in_scope(scope, "src/app.py")


def test_a_later_glob_brings_back_part_of_an_excluded_folder():
    scope = ("*.py", "!tests/", "tests/support/")
    assert in_scope(scope, "tests/support/cli.py")
    assert not in_scope(scope, "tests/test_app.py")
