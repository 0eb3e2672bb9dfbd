import json

import pytest

from rulewheel.actions.rewrite_command import Swaps, rewrite
from tests.library.thesaurus.preferences import row
from tests.support.cli import Cli


@pytest.mark.parametrize(
    ("pair", "command", "expected"),
    [
        ("npm>bun", "npm test", "bun run test"),
        ("npm>bun", "npm start", "bun run start"),
        ("npm>bun", "npm run build", "bun run build"),
        ("npm>pnpm", "npm i -D zod@3 2>&1 | tail", "pnpm i -D zod@3 2>&1 | tail"),
        ("npm>yarn", "npm install", "yarn install"),
        ("yarn>pnpm", "yarn add -D zod", "pnpm add -D zod"),
        ("npm install>yarn add", "npm install left-pad", "yarn add left-pad"),
        ("npm test>bun test", "npm test", "bun test"),
        ("make test>just test", "make test", "just test"),
        ("pip>uv", "pip install -r needs.txt", "uv pip install -r needs.txt"),
        ("pip3>uv pip", "pip3 list", "uv pip list"),
        ("pip install>uv add", "pip install httpx", "uv add httpx"),
        ("python3>uv run python", 'python3 -c "$code"', 'uv run python -c "$code"'),
        ("pytest>pytest -q", "pytest -k a", "pytest -q -k a"),
        ("sudo make>make", "sudo make -j8", "make -j8"),
        (
            "git push -f>git push --force-with-lease",
            "git push -f a",
            "git push --force-with-lease a",
        ),
        ("docker-compose>docker compose", "docker-compose up -d", "docker compose up -d"),
        ("grep>rg", "grep -n TODO a.py", "rg -n TODO a.py"),
    ],
)
def test_a_swap_that_is_known_to_do_the_same_is_made(pair, command, expected) -> None:
    assert rewrite(command, [tuple(pair.split(">"))]).text == expected


@pytest.mark.parametrize(
    ("pair", "command", "suggested"),
    [
        ("npm>yarn", "npm ci 2>&1 | tail -5", "yarn install --frozen-lockfile 2>&1 | tail -5"),
        ("npm>yarn", "npm install left-pad", "yarn add left-pad"),
        ("npm install>yarn install", "npm install left-pad", "yarn add left-pad"),
        ("npm install>pnpm add", "npm install", "pnpm install"),
        ("npm>pnpm", "npm test -- --watch", "pnpm run test --watch"),
        ("pnpm>npm", "pnpm run lint --fix", "npm run lint -- --fix"),
        ("yarn>npm", "yarn", "npm install"),
        ("npm>bun", "npm i --save-dev zod", "bun add -D zod"),
        ("npm>yarn", "npm i -g zod", None),
        ("npm>pnpm", "npm run build --workspace web", None),
        ("npm>pnpm", "npm install $FLAGS", None),
        ("npm>yarn", "cat list | xargs npm install", None),
        ("npm>bun", "npm init", None),
        ("bun>npm", "bun test", None),
        ("npm test>bun test", "npm test -- -u", None),
        ("npx>pnpm dlx", "npx tsc", None),
        ("make>just", "make -j8", None),
        ("yarn>npm", "yarn run tsc", None),
        ("python>uv", "python", None),
        ("make>just", "make build", None),
        ("pip>uv pip", "pip install --user httpx", None),
        ("pip>uv pip", "pip download httpx", None),
        ("pip>poetry", "pip install httpx", None),
        ("pip install>uv add", "pip install .", None),
        ("grep>rg", "grep -r TODO .", None),
        ("find>fd", "find . -name a", None),
        ("git checkout>git switch", "git checkout a.py", None),
    ],
)
def test_any_other_is_not_and_only_a_right_command_is_suggested(pair, command, suggested) -> None:
    pairs = [tuple(pair.split(">"))]
    result = rewrite(command, pairs)
    assert (result.text, result.unsure) == (command, (0,))
    assert rewrite(command, pairs, Swaps.SUGGESTED).text == (suggested or command)


def test_replace_and_the_fix_of_a_script_make_only_the_same_swaps(cli: Cli) -> None:
    rule = cli.learn([row("npm", "bun")])
    cli.ok("rules", "promote", rule, "--reason", "We use Bun.")
    cli.ok("learn", "compile", "--output", "out.json")
    cli.write({"ci.sh": (script := "npm init -y\nnpm test\n")})

    replaced = cli.ok("replace", stdin=script)
    cli.run("check", "--fix", "ci.sh")

    assert replaced.stdout == (cli.folder / "ci.sh").read_text() == "npm init -y\nbun run test\n"
    assert "Left `npm` as it is" in replaced.stderr


@pytest.mark.parametrize("denied", ["Bash(npm publish)", "Bash(bun publish:*)"])
def test_replace_leads_neither_out_of_nor_into_what_an_agent_is_denied(cli: Cli, denied) -> None:
    settings = json.dumps({"permissions": {"deny": [denied]}})
    cli.write({".claude/settings.json": settings, "t.json": '{"data": {"npm": {"nterm": "bun"}}}'})

    said = [
        cli.ok("replace", "--thesaurus", "t.json", stdin=f"npm {v}").stdout
        for v in ("publish", "i")
    ]

    assert said == ["npm publish", "bun i"]
