"""A formatter changes no rule, and Codex's limit counts every file that it reads."""

import re

import yaml

from tests.app.destinations.team import NO_PRINT, Checkout


def reformatted(path: str, text: str) -> str:
    """As prettier and mdformat do, and with the line ends of Windows."""
    if path.endswith((".yml", ".yaml")):
        comments = "".join(re.findall(r"(?m)^#.*\n", text))
        text = comments + yaml.safe_dump_all(yaml.safe_load_all(text), width=30, indent=4)
    elif path.endswith(".md"):
        text = text.replace("|---|---|", "| ----- | ------- |").replace("-->\n", "-->\n\n")
        text = text.replace("*really*", "_really_").replace(" * ", " \\* ")
        text = re.sub(r"(?m)^- (\w+) ", r"* \1\n  ", text).replace("These. ", "These.\n")
    return text.replace("\n", "\r\n")


def test_formatted_files_are_in_step_and_a_real_change_is_still_seen(mine: Checkout):
    mine.cli.ok("init", "--agent", "claude")
    mine.add(*NO_PRINT, "--scope", "app/**")
    mine.add("Keep a * b *really* short.")
    mine.add("Ask before you deploy.")
    digest = mine.cli.digest()
    mine.cli.write(
        {
            path: reformatted(path, data.decode())
            for path, data in mine.files().items()
            if path.endswith((".md", ".yml", ".yaml", ".json")) and "commands" not in path
        }
    )
    formatted = mine.files()

    assert "by hand" not in mine.cli.ok("sync", "--check").stderr
    mine.cli.ok("sync")
    assert (mine.files(), mine.cli.digest()) == (formatted, digest)

    scanner = mine.only_file(".rulewheel/ast-grep/rules")
    for path, word in (("AGENTS.md", b"short"), (scanner, b"print(")):
        mine.cli.write({path: formatted[path].replace(word, b"other")})
        result = mine.cli.run("sync", "--check")
        assert (result.code, path in result.stdout) == (1, True)


def test_rules_that_push_a_nested_file_past_codexs_limit_are_named(mine: Checkout):
    mine.cli.write({"AGENTS.md": "é" * 8000 + "\n", "api/AGENTS.md": "é" * 8350})
    mine.add("Ask before you deploy.", "--scope", "app/**")

    assert "push out the end of api/AGENTS.md" in mine.cli.ok("sync").stderr
    mine.cli.write({".codex/config.toml": "project_doc_max_bytes = 65536\n"})
    assert "Codex" not in mine.cli.ok("sync").stderr
    assert not (mine.top / ".claude").exists()
