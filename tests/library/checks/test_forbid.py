"""Each case is a pattern, an episode that it stops, and near misses that it allows."""

import pytest

from rulewheel.checks.conduct.episodes import breach_in
from rulewheel.checks.kinds.forbid import Forbid
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.errors import BadInputError

MESSAGE = "$(cat <<'EOF'\nFix it\n\nCo-authored-by: \"A\" <a@example.com>\nEOF\n)"


def stopped(action, *episodes) -> list[bool]:
    conduct = Forbid(action).conduct()
    return [breach_in(conduct, episode) is not None for episode in episodes]


@pytest.mark.parametrize(
    ("action", "stops", "allows"),
    [
        (
            {"run": "git push --force"},
            [
                *("git -C api push --force", "git push origin main --force", "git push -uf o x"),
                *("/usr/bin/git push -f", "sudo -u ci git push origin +main", "git pu'sh' -f"),
                *("bash -lc 'cd api && git push -f'", "sh <<EOF\ngit push -f\nEOF"),
                "echo $(git --no-pager push -f)",
            ],
            [
                *("git push --force-with-lease", "git push --follow-tags", "git stash push -f"),
                *("echo git push -f", "rm -f log && git push", "git push -f --dry-run"),
                *("git commit -m 'git push -f'", "cd $(mktemp -d) && git push -f"),
            ],
        ),
        (
            {"run": "pip"},
            ["python -m pip install x", ".venv/bin/pip install x", "pip3 -q install x"],
            ["pipx run x", "uv pip install x", "bash -c 'echo pip'", "pip --version"],
        ),
        ({"run": "pip3"}, ["pip3.12 list"], ["pip list"]),
        (
            {"run": "python", "except": ["server/.venv/bin/python", "uv run python"]},
            ["python3 x.py", "CI=1 python -m pytest"],
            ["./server/.venv/bin/python x", "cd server; .venv/bin/python x", "uv run -q python x"],
        ),
        (
            {"run": "cargo test", "without": ["-p", "--lib"]},
            ["cargo test", "cargo +nightly --quiet test -- -p"],
            ["cargo test --package=a", "cargo test -pa", "cargo check"],
        ),
        (
            {"run": "pytest", "without": "CI=1"},
            ["uv run pytest"],
            ["CI=1 pytest", "env CI=1 pytest"],
        ),
        (
            {"run": "gh pr create", "without": "--base develop"},
            ["gh pr create -B main", "gh pr create -t develop"],
            ["gh pr create -B develop", "gh pr create --base=develop", "gh pr list"],
        ),
        (
            {"run": "wrangler deploy", "with": "--env production"},
            ["npx -y wrangler@3 deploy --env=production", "yarn wrangler --env production deploy"],
            ["wrangler deploy --env staging", "wrangler deployments list --env production"],
        ),
        (
            {"run": "npm install *"},
            ["npm i -D left-pad", "npm --prefix web add left-pad"],
            ["npm install", "npm install --prefix web", "npm run install-all x"],
        ),
        ({"run": "pnpm lint"}, ["pnpm --filter web run lint"], ["pnpm add lint"]),
        ({"run": "rake db:*"}, ["bundle exec rake test db:drop"], ["rake -T | grep db:drop"]),
        (
            {"run": "git add", "with": [".", "-A", r"\*"]},
            ["git add src ./", "git add --all", "git add *"],
            ["git add .gitignore", "git add ./src"],
        ),
        ({"run": "rm -rf"}, ["rm -f -R x", "rm x --recursive --force"], ["rm -r x", "pnpm rm -rf"]),
        ({"run": "go test -v"}, ["go test -v ./..."], ["go test -cover"]),
        ({"run": "curl | sh"}, ["curl -L x | tee y | sudo sh"], ["curl x; sh y", "curl x | jq"]),
        (
            {"write": ["plan/", "!plan/notes.md"]},
            [
                *({"edit": "plan/a.md"}, "sed -i.bak 's/a/b/' plan/a.md", "echo x >> plan/a.md"),
                *(
                    "cd plan && touch a",
                    "cp a plan/",
                    "mv plan/a b",
                    "git rm plan/a",
                    "rm -r plan/",
                ),
                *("date | tee -a ./plan/a", "{ a; b; } > plan/a", "D=plan; perl -pi -e 1 $D/a"),
                "git apply <<EOF\n--- a/plan/a\n+++ b/plan/a\nEOF",
            ],
            [
                *(
                    {"read": "plan/a.md"},
                    {"edit": "plan/notes.md"},
                    "cp plan/a b",
                    "cat plan/a > b",
                ),
                *("sed -n 1p plan/a", "(cd plan && ls); touch a", "touch /tmp/plan/a"),
                *("cd $OTHER && touch plan/a", "echo '> plan/a'"),
            ],
        ),
        ({"write": "src/gen/*.py"}, ["rm -rf src/"], ["rm -rf docs/"]),
        ({"write": "~/.ssh/**"}, ["echo x > ~/.ssh/config"], ["echo x > .ssh/config"]),
        (
            {"create": ["test_*.py", "!tests/**"]},
            [{"write": "src/test_a.py"}, "mv tests/test_a.py src/"],
            [{"edit": "src/test_a.py"}, {"write": "tests/test_a.py"}, "rm src/test_a.py"],
        ),
        ({"delete": "/addon.json"}, ["git mv addon.json a/"], [{"edit": "addon.json"}]),
        (
            {"read": ".env"},
            ["cat .env", "grep KEY .env", {"read": ".env"}],
            ["grep .env a", "ls .env"],
        ),
        (
            {"write": "*.md", "adds": "\\u2014"},
            [
                {"write": "a.md", "content": "a — b"},
                "cat > a.md <<EOF\n—\nEOF",
                "sed -i s/-/—/ a.md",
            ],
            [{"edit": "a.md", "old": "a — b", "new": "c — d"}, {"write": "a.py", "content": "—"}],
        ),
        (
            {"write": "tests/**", "removes": r"def test_\w+"},
            [{"edit": "tests/a.py", "old": "def test_a(): ...", "new": ""}],
            [{"edit": "tests/a.py", "old": "def test_a(): 1", "new": "def test_a(): 2"}],
        ),
        (
            {"create": "*.py", "text": {"not": "Copyright"}},
            [{"write": "a.py", "content": "x"}],
            [{"write": "a.py", "content": "# Copyright"}, "make > a.py"],
        ),
        (
            {"write": "**", "longer_than": 2},
            [[{"write": "a", "content": "1\n2\n"}, "echo 3 >> a"]],
            [[{"write": "a", "content": "1\n2\n3\n"}, {"edit": "a", "old": "3", "new": "4"}]],
        ),
        (
            {"commit": {"message": "(?i)^co-authored-by:"}},
            [
                *(f'git commit -m "{MESSAGE}"', "git commit -am x --trailer Co-authored-by=A"),
                "git commit -F - <<EOF\nx\n\nCo-authored-by: A\nEOF",
                r"printf 'x\n\nCo-authored-by: A' > /tmp/m && git commit --file=/tmp/m",
            ],
            ["git commit -m 'Drop Co-authored-by: lines'", "git log --grep Co-authored-by:"],
        ),
        (
            {"commit": {"subject": {"not": "^(feat|fix): "}}},
            ["git commit -m'Add' -m 'fix: x'"],
            ['git commit -am "fix: x"', 'git commit -m "$M"', "git commit --amend --no-edit"],
        ),
        (
            {"commit": {}, "on_branch": "^main$"},
            [["git switch main", "git commit -m x"]],
            [["git switch main", "git checkout -b x && git commit -m x"], "git commit -m x"],
        ),
        (
            {"stage": "dist/"},
            ["git add -f dist/a.js", "git commit -m x dist/a.js"],
            ["git commit -m dist/a.js", "git add src"],
        ),
        (
            {"branch": {"not": "^feat/"}},
            ["git checkout -b x", "git switch -c x origin/main", "git worktree add -b x ../x"],
            ["git checkout main", "git branch -d x", "git branch feat/x", "git branch"],
        ),
        (
            {"pull_request": {"body": "(?i)^#+ test plan"}},
            ["gh pr create -t x -b $'a\\n## Test plan'"],
            ["gh pr create -t '# Test plan' -b x", "gh pr create --fill"],
        ),
        ({"tool": "mcp__github__*"}, [{"tool": "mcp__github__merge"}], [{"tool": "WebFetch"}]),
    ],
    ids=str,
)
def test_a_pattern_stops_its_action_in_every_form_and_nothing_near_it(action, stops, allows):
    Forbid(action, stops=tuple(stops), allows=tuple(allows)).require_sound(Guidance(), False)
    assert stopped(action, *stops, *allows) == [True] * len(stops) + [False] * len(allows)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"run": "git push", "wiht": "-f"}, "Did you mean `with`"),
        ({"run": "a && b"}, "not one command"),
        ({"run": "a", "write": "b"}, "exactly one of"),
        ({"write": "a", "with": "b"}, "`with` does not go with `write`"),
        ({"write": "a", "adds": "(?!b)"}, "no look-around"),
        ({"commit": "x"}, "takes a mapping"),
        ({"run": "seq", "with": [1]}, "number in quotes"),
        ("finish", "a pattern is a mapping"),
        ([], "needs an `action`"),
    ],
)
def test_a_pattern_that_cannot_run_is_refused_with_its_cause(action, cause):
    with pytest.raises(BadInputError, match=cause):
        Forbid(action).validate()


@pytest.mark.parametrize(
    ("stops", "allows", "cause"),
    [
        ((), ("ls",), "at least one episode"),
        (("git push",), ("ls",), "allows an episode that it must stop"),
        (("git push -f",), ("git push --force",), "stops an episode that it must allow"),
        (({"shell": "git push -f"},), ("ls",), "no step of an episode"),
    ],
)
def test_a_check_that_fails_its_own_episodes_is_refused(stops, allows, cause):
    check = Forbid({"run": "git push -f"}, stops=stops, allows=allows)
    with pytest.raises(BadInputError, match=cause):
        check.require_sound(Guidance(), False)


def test_an_expression_that_would_backtrack_for_ever_gives_its_answer():
    write = {"write": "a", "content": "a" * 5000 + "!"}
    assert stopped({"write": "a", "adds": "^(a+)+$"}, write) == [False]


def test_a_check_is_explained_in_a_sentence():
    check = Forbid(
        [{"run": "git push", "with": ["-f", "-d"]}, {"write": ["db/", "!*.md"]}], ask=True
    )
    assert check.explanation() == (
        "An agent must ask before it may run `git push` with `-f` or `-d`, "
        "or change `db/` (but not `*.md`)."
    )


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ("mv gen old", True),
        ("find gen -name '*.py' -delete", True),
        ("find gen -type f -exec sed -i s/a/b/ {} +", True),
        ('for f in a gen/b; do rm "$f"; done', True),
        ("awk -i inplace 1 gen/a", True),
        ("find . -name '*.pyc' -delete", False),
        ("find . -type d -empty -delete", False),
        ("find gen -type f -exec cat {} +", False),
        ("for f in gen/a gen/b; do cp $f /tmp/; done", False),
    ],
)
def test_a_loop_or_a_search_that_plainly_changes_files_is_that_change(command, is_stopped):
    conduct = Forbid({"write": "gen/"}).conduct()
    assert bool(breach_in(conduct, command)) == is_stopped
