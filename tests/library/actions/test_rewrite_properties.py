"""Scripts are built from a grammar, which knows where `npm` runs. Bash is the second witness."""

import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewheel.actions.rewrite_command import Swaps, rewrite
from rulewheel_app.repo.text_files import as_script

RUNS = "\ue000"
PNPM = [("npm", "pnpm")]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

prefixes = st.sampled_from(["", "", "A=npm ", "env -u npm ", "timeout 9 ", "nice -n 1 ", "2>&1 "])
arguments = st.sampled_from(
    [" npm", "\t'npm i'", ' "; npm"', " \\; npm", " a#b", " é😀", " \\\n npm", " ${x:-npm}", " $#"]
)
simple = st.builds(
    lambda prefix, program, rest: prefix + program + "".join(rest),
    prefixes,
    st.sampled_from([RUNS, RUNS, "xnpm", "npm-x"]),
    st.lists(arguments, max_size=3),
)
SHAPES = [
    *("{0} && {1}", "{0}; {1}", "{0} |\n{1}", "{0} # npm '\n{1}", "( {0} ); {{ {1}; }}"),
    *('xnpm "npm $( {0} )" $( {1} )', "if {0}; then {1}; fi", "case npm in (npm) {0};; esac; {1}"),
    "for npm in npm; do {0}; done; {1}",
    "{0}; : <<'E' && :\nnpm '\n E\nEnpm\nnpm\nE\n{1}",
]
scripts = st.recursive(
    simple, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner), max_leaves=6
)
fragments = st.sampled_from(
    [*"npm|npm| | |\n|;|&&|'|\"|`|$(|(|)|{|}|<<E|E|\\|#|if|then|fi|\r|é|$|>".split("|"), "|"]
)
noise = st.lists(fragments, max_size=14).map("".join)
terms = st.lists(st.sampled_from("abc"), min_size=1, max_size=2).map(" ".join)


@seeded
@given(scripts, st.sampled_from(["\n", "\r\n"]))
def test_exactly_the_programs_that_run_are_rewritten(script: str, newline: str) -> None:
    script = script.replace("\n", newline)
    assert rewrite(script.replace(RUNS, "npm"), PNPM, Swaps.LITERAL).text == script.replace(
        RUNS, "pnpm"
    )


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("timeout")), reason="needs bash")
def test_bash_runs_the_same_commands_but_for_the_new_name(tmp_path) -> None:
    for name in ("npm", "pnpm", "xnpm", "npm-x"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "{name} $*" >> {tmp_path}/log\n')
        (tmp_path / name).chmod(0o755)

    def calls(script: str) -> list[str]:
        (tmp_path / "log").write_text("")
        subprocess.run(
            ["bash", "-c", script], env={"PATH": f"{tmp_path}:/usr/bin:/bin"}, check=True
        )
        return sorted((tmp_path / "log").read_text().splitlines())

    @settings(seeded, max_examples=40)
    @given(scripts)
    def compare(script: str) -> None:
        script = script.replace(RUNS, "npm")
        expected = [f"p{call}" if call.startswith("npm ") else call for call in calls(script)]
        assert calls(rewrite(script, PNPM, Swaps.LITERAL).text) == sorted(expected)

    compare()


@settings(seeded, max_examples=500)
@given(noise)
def test_any_text_changes_in_nothing_but_the_name(text: str) -> None:
    assert rewrite(text, [("npm", "new")], Swaps.LITERAL).text.replace("new", "npm") == text


@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"npm \xe9"]), st.binary())
def test_any_bytes_that_match_nothing_come_back_as_they_were(start: bytes, rest: bytes) -> None:
    script = as_script(start + rest)
    assert script.encoded(rewrite(script.text, [("npm absent", "x")]).text) == start + rest


@settings(seeded, max_examples=500)
@given(st.lists(st.tuples(terms, terms), max_size=5), terms)
def test_any_pairs_settle_and_leave_the_rest_of_the_line(pairs, command: str) -> None:
    result = rewrite(f"x a;  {command}  'a b'", pairs)
    assert result.text.startswith("x a;  ")
    assert result.text.endswith("  'a b'")
    assert not set(result.applied) & set(result.overruled)
    if not result.overruled:
        assert rewrite(result.text, pairs).text == result.text
