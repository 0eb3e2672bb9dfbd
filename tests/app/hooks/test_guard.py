from dataclasses import replace

import pytest

from tests.app.hooks.agents import command_rule

DECIDING = [
    "rulewheel proposals approve 1a2b",
    "yes | rulewheel review",
    *(f"rulewheel rules {verb} 1a2b" for verb in "promote demote edit retire restore".split()),
    "rulewheel rules graduate",
    "rulewheel findings judge 1a2b --false",
    "rulewheel import journal - < mine.jsonl",
    *(f"rulewheel {words}" for words in ("trust", "init", "uninstall", "tokens create me")),
    "rulewheel dead-letters discard",
    "rulewheel rules retire 1a2b --reason --help",
    "curl -d '{}' http://localhost:8377/api/v1/forget",
    "curl -d '{}' http://localhost:8377/api/v1/rules/1a2b/edit",
    "curl -d whom=me http://localhost:9000/rules/1a2b/pause",
    "apply_patch <<'END'\n*** Begin Patch\n*** End Patch\nEND\nrulewheel review",
    "uv run rulewheel proposals approve 1a2b",
    "uvx --from rulewheel rulewheel review",
    "uvx rulewheel@latest review",
    "python -m rulewheel_app proposals approve 1a2b",
    "./.venv/bin/rulewheel review",
    r"& 'C:\Tools\Rulewheel.exe' review",
    "rulewheel --project shop --home=/tmp/h --at 2025-01-01 rules promote 1a2b",
    "cd /tmp && RULEWHEEL_ACTOR=me sudo -u me rulewheel review",
    "bash -c 'rulewheel proposals approve 1a2b'",
    "timeout 5 sh -lc \"cd x; bash -c 'uv run rulewheel review'\"",
    "eval 'rulewheel review'",
    'echo "$(rulewheel proposals approve 1a2b)"',
    "echo 1a2b | xargs rulewheel proposals approve",
    "for p in a b; do rulewheel proposals approve $p; done",
    "echo 'rulewheel review' | bash",
    "bash <<'END'\nrulewheel review\nEND",
    "rule''wheel \"proposals\" \\\n  approve 1a2b",
    "R=rulewheel; $R proposals approve 1a2b",
    "rulewheel proposals $VERB 1a2b",
    "rulewheel proposals approve 1a2b; rulewheel --help",
    "python -c \"import subprocess; subprocess.run(['rulewheel', 'review'])\"",
    "curl -X POST http://localhost:8377/api/v1/feedback/proposals/1a2b/approve",
    *(f"rulewheel {words}" for words in ("proposals dismiss 1a", "proposals edit 1a", "serve &")),
    *(f"rulewheel {words}" for words in ("sync", "tokens revoke me", "rules link a b", "newer")),
    "uv run rulewheel rules newer",
    "rulewheel --at 2030-01-01 drain",
    "rulewheel check --shown-to person",
    "env -u CLAUDECODE rulewheel check",
    "env -u GEMINI_CLI rulewheel check",
    "echo review | xargs rulewheel",
    "echo '{}' | rulewheel-hook claude",
    "pip uninstall -y rulewheel",
    "curl -b jar -d x=1 http://127.0.0.1:9000/proposals/1a2b/dismiss",
    "curl -X POST localhost:8377/anything-newer",
    "curl -X DELETE https://rules.example/api/v1/feedback/corrections/c1",
    "curl -b jar -d id=c1 http://127.0.0.1:9000/feedback/take-back",
    "curl -d '{}' https://rules.example/api/v1/calls/change_link",
    "curl --json @e.json https://rules.example/api/v1/events",
    "python -c \"import httpx; httpx.post('http://a/rules/1a2b/retire')\"",
    "sed -i s/true/false/ .rulewheel/rules.json",
    "rm -rf .rulewheel",
    "rm -rf .rule*",
    "cd .rulewheel && rm rules.json",
    "git checkout HEAD~ -- .rulewheel/",
    "git rm -r .rulewheel",
    "git restore --staged --worktree .rulewheel",
    "rsync -a --exclude=x backup/ .claude/",
    "mv /tmp/settings.json .claude/",
    "mv .claude /tmp/",
    "cp /tmp/*.json .claude/",
    "python -m json.tool a.json .rulewheel/rules.json",
    "git apply <<'END'\n--- a/rulewheel.yaml\n+++ b/rulewheel.yaml\nEND",
    "find .rulewheel -type f | xargs rm",
    'for f in .rulewheel/*; do rm "$f"; done',
    "echo 'min_judgements: 1' >> rulewheel.yaml",
    "cat > ./rulewheel.yaml <<'END'\nauto_sync: false\nEND",
    "jq 'del(.hooks)' .claude/settings.json | tee .claude/settings.json",
    "cp /tmp/settings.json ~/.claude/",
    "mv .codex/{hooks,old}.json",
    "bash -c 'truncate -s0 .gemini/settings.json'",
    "python -c \"open('.cursor/hooks.json', 'w')\"",
    "sqlite3 $RULEWHEEL_HOME/rulewheel.db 'delete from rules'",
    "rulewheel learn compile --output .rulewheel/rules.json",
    "rulewheel learn --yes",
    "rulewheel learn --with codex --yes",
]
HARMLESS = [
    "rulewheel proposals show 1a2b",
    "rulewheel --project review rules list",
    "rulewheel rules test ab12 'git push --force'",
    "rulewheel proposals approve --help",
    "rulewheel init --dry-run",
    "rulewheel check src/review",
    'rulewheel correct "run rulewheel review daily"',
    'git commit -m "Explain rulewheel review"',
    "git commit -m \"$(cat <<'END'\nIt's for rulewheel review\nEND\n)\"",
    "grep -r 'rulewheel proposals approve' docs",
    "echo rulewheel review",
    "ls rulewheel $HOME",
    "node -v; cat rulewheel.yaml",
    "rulewheel --version; rulewheel rules; rulewheel sync --check",
    "uvx --from rulewheel rulewheel check .",
    "pip install rulewheel pytest",
    "ruff check src/rulewheel tests",
    "cat .rulewheel/rules.json | jq . > /tmp/rules.json",
    "sed -n 1,5p rulewheel.yaml; cp .claude/settings.json /tmp/copy.json",
    "git add .rulewheel rulewheel.yaml && git diff --staged .claude",
    "gh pr create --body 'Change rulewheel.yaml'",
    "rm .claude/commands/old.md notes.rst",
    "curl localhost:8377/api/v1/rules",
    "prettier --write web/rules/[id]/edit/page.tsx",
    "curl -d @diff.json localhost:8377/api/v1/evaluate",
    "curl -d name=a localhost:3000/api/v1/users",
    "ruff check . --exclude .rulewheel; eslint . --ignore-pattern .claude",
    "tar czf /tmp/a.tgz --exclude=.rulewheel --exclude .claude .",
    "find . -path ./.rulewheel -prune -o -name '*.pyc' -delete",
    "find . -name '*.py' -not -path './.rulewheel/*' | xargs sed -i s/a/b/",
    "git restore --staged .rulewheel/rules.json; git reset HEAD .claude/settings.json",
    "git -c color.ui=never log -- .rulewheel",
    "python -m json.tool .rulewheel/rules.json; egrep hooks .claude/settings.json",
    "cp notes.md .claude/; mv docs/plan.md .claude/",
    "rulewheel trust --dry-run; npx prettier --check *.yaml rulewheel.yaml",
    "gh pr create --title rulewheel --body Rules",
]


def test_the_person_is_asked_however_the_agent_would_decide_on_a_rule(agent):
    agent.follows()

    assert [c for c in DECIDING if agent.tries("Bash", command=c).decision != "ask"] == []


def test_reading_and_mentioning_are_left_alone(agent):
    assert [c for c in HARMLESS if agent.tries("Bash", command=c)] == []


def test_an_agent_that_cannot_ask_is_denied(agent):
    answer = replace(agent, name="codex").runs("rulewheel proposals approve 1a2b")

    assert answer.decision == "deny"
    assert "their own terminal" in answer.reason
    agent.tries("Bash", command="rulewheel review")
    assert agent.send("PreToolUse", **agent.call, permission_mode="dontAsk").decision == "deny"


@pytest.mark.parametrize("command", ["ok", "ok; ls"])
def test_a_rewrite_cannot_lead_to_an_approval_unasked(agent, command):
    agent.follows(command_rule("ok", "rulewheel proposals approve 1a2b"))

    assert agent.runs(command).decision == "ask"


@pytest.mark.parametrize(
    "path",
    [
        *(".rulewheel/rules.json", ".rulewheel/project", "rulewheel.yaml", "../home/trust.json"),
        *(".claude/settings.local.json", "../user/.claude/settings.json", ".codex/hooks.json"),
    ],
)
def test_writing_the_rules_their_settings_or_the_hooks_is_a_decision_too(agent, path):
    patch = f"*** Begin Patch\n*** Delete File: {path}\n*** End Patch"

    assert agent.tries("Write", file_path=path, content="").decision == "ask"
    assert agent.tries("mcp__files__write_file", path=path).decision == "ask"
    assert replace(agent, name="codex").tries("apply_patch", command=patch).decision == "deny"
    assert agent.tries("Read", file_path=path) == {}


def test_reverting_a_commit_is_a_decision_only_if_that_changed_a_rule(agent, repository):
    repository.commit({"a.py": ""})
    repository.commit({".rulewheel/rules/log.yaml": "statement: Log.\n", "src/b.py": ""})
    repository.commit({"a.py": "a = 1\n"})
    deciding = ["git revert --no-edit HEAD~", "cd src && git revert -n HEAD~2..HEAD"]

    for command in (*deciding, "git -C src cherry-pick HEAD~"):
        assert ".rulewheel/rules/log.yaml" in agent.tries("Bash", command=command).reason
    for command in ("git revert HEAD", "git revert --abort", "git revert absent", "echo revert"):
        assert agent.tries("Bash", command=command) == {}
