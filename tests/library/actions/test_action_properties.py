"""Scripts are built from a grammar, and bash says which files they change."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from rulewheel.actions.script_actions import actions_of_script
from rulewheel.actions.surroundings import Surroundings
from tests.support.seeded import seeded

NAMES = ("a.txt", "b c.txt", "é#1.txt", "it's.txt", "x=1.txt")
FILES = [folder + name for folder in ("", "sub/") for name in NAMES]


def spellings(name: str) -> list[str]:
    escaped = "".join(letter if letter.isalnum() else f"\\{letter}" for letter in name)
    return [shlex.quote(name), f'"{name}"', escaped, f'./"{name}"', f'"$PWD/{name}"']


def on(name: str, other: str):
    forms = [
        *("echo rm {1} > {0}", "printf x >>{0}", "echo x | tee -a {0}", "2>&1 echo x >| {0}"),
        *(
            "cat > {0} <<'E'\nrm {1}\nE\n:",
            "sed -i -e s/^/x/ {0}",
            "touch {0}",
            'F={0}; (F={1}); touch "$F"',
            "cp -f {1} {0}",
        ),
        *("mv -f -- {0} {1}", "rm -f {0}", "env A=1 timeout 9 rm {0} -f", 'F={0}; rm -f "$F"'),
        *('for f in {0} {1}; do touch "$f"; done', "cat {0}", "grep -c rm {0}", ": # > {0}\n:"),
    ]
    words = (st.sampled_from(spellings(one)) for one in (name, other))
    return st.builds(str.format, st.sampled_from(forms), *words)


AROUND = [
    *(form.format for form in ("( {} )", "{{ {}; }}", "if true; then {}; fi", "x=$( {} )")),
    "true && {}".format,
    lambda script: f"bash -c {shlex.quote(script)}",
    lambda script: f"eval {shlex.quote(script)}",
    lambda script: f"echo {shlex.quote(script)}",
]
steps = st.permutations(NAMES).flatmap(lambda names: on(*names[:2]))
nested = st.builds(
    lambda step, first, second: second(first(step)), steps, *[st.sampled_from(AROUND)] * 2
)
scripts = st.builds(
    str.format,
    st.sampled_from(["{}\n(cd sub; {})", "(cd ./sub/ && {}); {}", "{}; cd sub/../sub; {}"]),
    nested,
    nested,
)
FRAGMENTS = """git commit -m add mv rm cp sed -i tee cd sh -c eval find -delete -name patch gh pr
create xargs for in do done x=1 $x ${x} {a,b} * .. ~ -- - > >> < <<E E | && ; ( ) $( ` ' " \\ é"""
noise = st.lists(st.sampled_from([*FRAGMENTS.split(), "\n", "\0", "\udce9"]), max_size=12)


def test_a_script_writes_and_deletes_exactly_the_files_that_bash_changes(tmp_path: Path) -> None:
    top = tmp_path.resolve() / "project"

    @settings(seeded, max_examples=60)
    @given(scripts)
    def compare(script: str) -> None:
        shutil.rmtree(top, ignore_errors=True)
        (top / "sub").mkdir(parents=True)
        for name in FILES:
            (top / name).write_text(f"{name}\n")
        around = Surroundings(str(top))
        around.files = {str(top / name): f"{name}\n" for name in FILES}
        before = {name: (top / name).stat().st_ino for name in FILES}
        for name in FILES:
            os.utime(top / name, (1, 1))

        actions = actions_of_script(script, str(top), around)
        subprocess.run(["bash", "-c", script], cwd=top, capture_output=True, check=False)

        now = {name: (top / name).stat() for name in FILES if (top / name).exists()}
        same = {
            name for name, one in now.items() if (one.st_ino, one.st_mtime) == (before[name], 1)
        }
        assert {one.path for one in actions if one.verb in ("write", "delete")} == {*FILES} - same
        assert {one.path for one in actions if one.verb == "delete"} == {*FILES} - now.keys()

    compare()


@settings(seeded, max_examples=400)
@given(noise)
def test_any_text_is_read_and_in_quotes_it_is_only_text(words: list[str]) -> None:
    around, text = Surroundings(), " ".join(words)
    for action in actions_of_script(text, around.top, around):
        assert "\n" not in action.summary
        assert action.sides is None or isinstance(action.sides().new, str)
        assert action.paths is None or all(action.paths())

    quoted = actions_of_script(f"echo {shlex.quote(text)}", around.top, Surroundings())
    assert [(one.verb, one.words[0]) for one in quoted] == [("run", "echo")]
