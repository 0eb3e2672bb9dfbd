import pytest

from rulewheel.actions.rewrite_command import Swaps, rewrite
from rulewheel.checks.checker import find_findings
from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.kinds.command import CommandCheck

# The same program by its path, which is right whatever the arguments.
PINNED = [("npm", "/npm")]
# `§` is npm where it runs, and `npm` is where it does not.
SCRIPTS = [
    "cd web && CI=1 § install",
    "§ test | tee npm || (§ ci; § test) &",
    "  A='x y'  B=\"npm\"\t§   i   # npm\n\n",
    'pnpm install; grep -r "npm install" docs; git commit -m "drop npm install"',
    "npm-check; ./npm; /usr/bin/npm; 'npm'; \\npm; NPM; npm\"\"; which npm; bash -c 'npm i'",
    "sudo -u npm § i; sudo -Eu x §; sudo -ux §; sudo --user npm §; sudo --user=x -- §",
    "env -i A=1 §; env -u npm §; /usr/bin/env - §; nice -n 5 nohup §; time -p §; exec §",
    "ls | xargs -0 -n 1 -I npm § i npm; xargs -I{} § {}; xargs -in § n",
    "timeout 5 § t; timeout -s KILL -k 1 5m sudo § t; timeout npm",
    "command -v npm; sudo -l npm; sudo -e npm; env --help npm; command § i",
    'echo $(§ bin) `§ bin` "$(§ bin) npm" ${a:-$(§ bin)} <(§ ls) \'$(npm)\' "\\$(npm)"',
    "cat <<EOF | § i\nnpm i\n$(npm i)\nEOFX\n  EOF\nnpm i\nEOF\n§ t\n",
    "cat <<A <<-'B'; §\nnpm\nA\nnpm\n\tB\n§",
    "git commit -m \"$(cat <<'EOF'\nDon't (ever\nnpm install\nEOF\n)\" && § t",
    "cat <<E\nx\\\nE\nnpm\nE\n§ <<< npm",
    "a | b | c\n§ i > log 2>&1",
    "2>npm § i; > npm; echo \\\n npm; §\\\n i; echo a#b; §",
    "if § t; then §; elif ! §; then :; else { §; }; fi; while §; do §; done",
    "for npm in npm $(§ ls); do §; done; for ((i=0; i<<2; i++)); do §; done",
    "case npm in npm|a) §;; (npm) § ;& *) ;; esac; echo $(case a in a) §;; esac)",
    "f() { §; }; function g { §; }; time { §; }; ((npm++)); echo $((npm)); ((§); §)",
    "[[ a && npm =~ (npm|b) ]] && §; a=(\nnpm\n); ls !(npm); echo $'\\'; npm'",
    "echo é😀 && § i 日本語; echo \u00a0npm\u2028npm \udcff; §",
    "\ufeff§ i\r\nif a; then\r\n  § \\\r\n npm\r\nfi\r\ncat <<E\r\nnpm\r\nE\r\n§\r\n",
]


def flagged(script: str, old: str, new: str) -> list[tuple[int, str]]:
    rule = ActiveCheck("r", "p", "", "LOW", (), CommandCheck(old, new), True, False)
    fixes = (finding.fix() for finding in find_findings([rule], "run.sh", script))
    return [(fix.start, fix.text) for fix in fixes if fix]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_program_is_rewritten_only_where_it_runs(script: str) -> None:
    assert rewrite(script.replace("§", "npm"), PINNED).text == script.replace("§", "/npm")


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_check_flags_the_places_that_are_rewritten(script: str) -> None:
    places = [at + 2 * script.count("§", 0, at) for at, sign in enumerate(script) if sign == "§"]
    assert flagged(script.replace("§", "npm"), "npm", "/npm") == [(at, "/npm") for at in places]


def test_a_check_also_flags_the_forms_that_cannot_be_rewritten() -> None:
    rule = ActiveCheck("r", "p", "", "LOW", (), CommandCheck("pip", "uv pip"), True, False)
    script = "pip3 list\necho pip\nsh -c 'python -m pip list'\nuv pip list\n"
    assert [(f.line, f.fixable) for f in find_findings([rule], "run.sh", script)] == [
        (1, 0),
        (3, 0),
    ]


@pytest.mark.parametrize(
    "rest",
    [
        *('"a', "'a", "`a", "$(a", "${a", "&&", "|", ")", "; ; a", "; fi", "(a)", ">", "; { a }"),
        *("; if a; then b", "<<E\nx", "<<E", "; case a in", "; [[ a", "; for", "$(" * 5000),
    ],
    ids=lambda rest: rest[:20],
)
def test_a_command_that_does_not_parse_is_left_as_it_is(rest: str) -> None:
    result = rewrite(f"npm i {rest}", PINNED)
    assert (result.text, result.applied, result.parsed) == (f"npm i {rest}", (), False)


def test_a_check_still_reads_a_part_of_a_script() -> None:
    assert flagged("fi\nif a; then\nnpm i\n", "npm", "pnpm") == [(14, "pnpm")]


@pytest.mark.parametrize(
    ("pairs", "command", "expected"),
    [
        (["npm i>bun add", "npm>pnpm"], "npm  i x; npm in", "bun add x; pnpm in"),
        (["npm i>bun add"], "npm 2>log i; npm 'i'", "npm 2>log i; npm 'i'"),
        (["npm>yarn", "npm>bun"], "npm t", "bun t"),
        (["npm>pnpm", "npm publish>npm publish"], "npm publish; npm t", "npm publish; pnpm t"),
        (["yarn>pnpm", "npm i>yarn add"], "npm i x", "pnpm add x"),
        (["npm>yarn", "yarn i>bun add"], "npm  i  x", "bun add  x"),
        (["python>uv run python", "pytest>python -m pytest"], "pytest", "uv run python -m pytest"),
        (["a>b", "b>a"], "a; b", "a; a"),
        (["a>b", "b>c", "c>a"], "a; b; c", "a; a; a"),
        (["a>b x", "b>a y"], "a; b", "a; a y"),
        (["npm>pnpm", "pnpm ci>npm ci"], "npm ci; npm t; pnpm ci", "npm ci; pnpm t; npm ci"),
        (["npm ci>npm ci -q"], "npm ci; npm ci -q", "npm ci -q; npm ci -q"),
        (["apt>sudo apt"], "apt x; sudo -E apt x", "sudo apt x; sudo -E apt x"),
        (["sudo pip>pip", "pip>uv pip"], "sudo pip list", "uv pip list"),
        (["jest>CI=1 jest"], "jest; timeout 5 jest", "CI=1 jest; timeout 5 env CI=1 jest"),
        (["rm -R>trash"], "rm -r a; rm -R a", "rm -r a; trash a"),
        (['git commit -m "a b">git wip'], 'git commit -m "a b"', "git wip"),
        (["time>chronic", "npm>pnpm"], "CI=1 time npm", "CI=1 chronic npm"),
    ],
)
def test_the_longest_then_the_newest_wins_and_chains_are_followed(pairs, command, expected) -> None:
    pairs = [tuple(pair.split(">")) for pair in pairs]
    assert rewrite(command, pairs, Swaps.LITERAL).text == expected
    assert rewrite(expected, pairs, Swaps.LITERAL).text == expected


def test_the_result_names_the_pairs_that_were_used_and_overruled() -> None:
    result = rewrite("b; x", [("a", "b"), ("c", "a"), ("b", "c"), ("y", "z")])
    assert (result.text, result.applied, result.overruled) == ("a; x", (2, 1), (0,))


@pytest.mark.parametrize(
    "new", ["a && b", "a | b", "a > f", "a # b", "a\nb", "a\\", '"a', "if", ""]
)
def test_new_words_that_would_regroup_the_command_are_withheld(new: str) -> None:
    result = rewrite("npm i || exit", [("npm", new)])
    assert (result.text, result.applied, result.withheld) == ("npm i || exit", (), (0,))
