"""Instruction files, from their directives to rules that follow their lines."""

import json

import pytest

from tests.support.repository import Repository

embedded = pytest.mark.embedded_only
LINE = "- Pushing with a red suite wastes our time.\n"
CHANGED = "- Pushing or deploying with a red suite wastes our time.\n"
REST = "# Work\n\n- Keep answers short.\n"
STATEMENT = "See the tests pass before you push."
CHECK = {
    "kind": "require",
    "before": {"run": "git push"},
    "needs": {"run": "pytest"},
    "stops": ["git push"],
    "allows": [["pytest", "git push"]],
}


def directives(cli) -> list[dict]:
    events = map(json.loads, cli.ok("export").stdout.splitlines())
    return [e["data"]["content"] for e in events if e.get("type", "").endswith(".captured")]


def imported(cli, *paths) -> list[dict]:
    cli.ok("import", "instructions", *paths)
    return directives(cli)


def waiting(cli) -> list[str]:
    tasks = cli.ok("learn", "tasks", "--json").json["items"]
    return [one["text"] for task in tasks for one in task["evidence"]]


def teach(cli, **fields):
    for task in cli.ok("learn", "tasks", "--json").json["items"]:
        for item, one in enumerate(task["evidence"], 1):
            if "red suite" in one["text"]:
                cited = [{"item": item, "quote": "red suite"}]
                lesson = {"evidence": cited, "statement": STATEMENT, "check": CHECK} | fields
                row = {"id": task["id"], "answer": {"lessons": [lesson]}}
                cli.ok("learn", "answer", "-", stdin=json.dumps(row))


def learned(cli, repository, files=None) -> str:
    repository.commit(files or {"AGENTS.md": REST + LINE})
    cli.ok("import", "instructions")
    teach(cli)
    rule_id = cli.approve(cli.only("proposals")["id"])
    cli.ok("sync")
    return rule_id


def kinds(cli) -> list[str]:
    cli.ok("sync")
    cli.ok("drain")
    return [proposal["analysis_type"] for proposal in cli.items("proposals")]


@embedded
def test_each_item_paragraph_and_row_is_a_directive_under_its_lead_in(cli, repository):
    text = """# Shop
<!-- a note
- to ourselves -->
## Git
Never do these:
- rebase
  a shared branch
- Avoid tags.
  - Releases are an exception.

Check your work:

```sh
make check
```

| Do | Not |
|---|---|
| pnpm | npm |

<important>
Ask first.
</important>

## Layout

```
├── src
└── tests
```

- [Guide](docs/guide.md)

<!-- rulewheel:begin -->
- Written by a sync.
<!-- rulewheel:end -->

## Keep every commit small
"""
    repository.commit({"AGENTS.md": text.replace("\n", "\r\n").encode("utf-16")})
    assert [(d["line"], d["under"], d["text"]) for d in imported(cli)] == [
        (6, "Shop > Git > Never do these:", "rebase\na shared branch"),
        (8, "Shop > Git > Never do these:", "Avoid tags.\n- Releases are an exception."),
        (11, "Shop > Git", "Check your work:\n```sh\nmake check\n```"),
        (19, "Shop > Git > Do | Not", "pnpm | npm"),
        (22, "Shop > Git", "Ask first."),
        (38, "Shop", "Keep every commit small"),
    ]


@embedded
@pytest.mark.parametrize(
    ("path", "header", "scope"),
    [
        (".cursor/rules/a.mdc", "description: Note: migrations\nglobs: *.sql", ["*.sql"]),
        (".cursor/rules/db/a.mdc", "globs: *.sql, db/**", ["*.sql", "db/**"]),
        (".cursor/rules/a.mdc", "globs: *.sql\nalwaysApply: true", []),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: false", []),
        ("web/.cursor/rules/a.mdc", 'globs: ["*.{ts,tsx}"]', ["web/**/*.ts", "web/**/*.tsx"]),
        (".claude/rules/a.md", 'paths:\n  - "src/**" # ours\n  - *.py', ["src/**", "*.py"]),
        (".github/instructions/a.instructions.md", "applyTo: '*.go,cmd/**'", ["*.go", "cmd/**"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', []),
        ("services/pay/AGENTS.md", "", ["services/pay/**"]),
        (".claude/CLAUDE.md", "", []),
        (".cursorrules", "", []),
    ],
)
def test_a_directive_has_the_scope_of_its_file(cli, repository, path, header, scope):
    repository.commit({path: f"---\n{header}\n---\n{LINE}" if header else LINE})
    assert [(d["path"], d["scope"]) for d in imported(cli)] == [(path, scope)]


@embedded
def test_links_imports_and_copies_are_read_once_and_nothing_private_is(cli, repository):
    main = "@../style.md @../mine.md @../../out.md @../pay/AGENTS.md\n\n```\n@router.md\n```\n"
    repository.commit(
        {
            "docs/main.md": f"Follow {main}",
            "docs/router.md": "No import.\n",
            "style.md": "Be brief. @docs/main.md\n",
            "pay/AGENTS.md": LINE,
            "pay/GEMINI.md": LINE,
            ".gitignore": "mine.md\n",
        }
    )
    repository.write({"mine.md": "Mine.\n", "CLAUDE.local.md": "Local.\n", "../out.md": "Out.\n"})
    for name in ("CLAUDE.md", "GEMINI.md"):
        (cli.folder / name).symlink_to("docs/main.md")

    left_out = cli.ok("import", "instructions", "--json").json["left_out"]

    assert left_out.keys() == {"mine.md", "CLAUDE.local.md", "../../out.md"}
    found = sorted((d["path"], d["scope"]) for d in directives(cli))
    assert found == [("docs/main.md", []), ("pay/AGENTS.md", ["pay/**"]), ("style.md", [])]
    assert imported(cli, "CLAUDE.local.md")[-1]["text"] == "Local."
    assert cli.run("import", "instructions", "../out.md").code == 2


@embedded
def test_a_file_that_cannot_be_read_is_named_and_the_rest_go_on(cli, repository):
    assert "no instruction file" in cli.ok("import", "instructions").stderr
    repository.commit({"AGENTS.md": LINE, "CLAUDE.md": b"\x89PNG\0\1\2\3" * 9})
    result = cli.run("import", "instructions")
    assert (result.code, len(directives(cli))) == (1, 1)
    assert "CLAUDE.md was not read" in result.stderr
    assert "`rulewheel learn`" in result.stderr


@embedded
def test_a_moved_line_and_what_a_sync_wrote_add_nothing(cli, repository):
    learned(cli, repository, {"CLAUDE.md": REST + LINE, ".cursor/rules/x.mdc": ""})
    repository.write({"CLAUDE.md": "- Pushing with a red suite\n  wastes our time.\n\n" + REST})
    result = cli.ok("import", "instructions", "--json").json
    assert (result["added"], result["gone"], result["pending_proposals"]) == (0, 0, 0)


@embedded
@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"AGENTS.md": LINE}, []),
        ({"AGENTS.md": LINE, "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": REST}, ["GEMINI.md"]),
        ({"AGENTS.md": LINE, "CLAUDE.md": REST, "GEMINI.md": LINE}, ["CLAUDE.md"]),
        ({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": LINE}, ["AGENTS.md"]),
        ({".claude/rules/a.md": "---\npaths: src/**\n---\n" + LINE}, ["AGENTS.md"]),
    ],
)
def test_a_rule_is_written_only_for_agents_that_do_not_read_its_line(cli, repository, files, told):
    learned(cli, repository, files)
    written = (file for file in cli.folder.rglob("*.md") if STATEMENT in file.read_text())
    assert sorted(file.name for file in written if file.name != "corrections.md") == told
    cli.ok("sync", "--check")


@embedded
def test_a_rule_shows_its_line_and_a_directive_is_no_correction(cli, repository):
    rule_id = learned(cli, repository)
    bundle = cli.bundle()
    assert [(w["path"], w["line"]) for w in bundle["rules"][0]["written_in"]] == [("AGENTS.md", 4)]
    assert "AGENTS.md:4" in cli.ok("rules", "show", rule_id).stdout
    assert "AGENTS.md:4" in cli.ok("proposals", "show", bundle["rules"][0]["proposal_id"]).stdout

    repository.write({"GEMINI.md": CHANGED})
    cli.ok("import", "instructions")
    teach(cli, same_as=rule_id[:8])
    report = cli.ok("report", "--json").json
    assert (report["funnel"][0]["corrections"], report["items"][0]["recurrences"]) == (0, [])
    assert cli.items("corrections") == []


@pytest.mark.in_a_cluster_too
def test_a_rule_comes_up_for_retirement_while_its_line_is_gone(cli, repository):
    learned(cli, repository)
    repository.write({"AGENTS.md": REST})
    assert kinds(cli) == ["retire_rule"]
    assert (cli.folder / "AGENTS.md").read_text() == REST
    assert "AGENTS.md:4" in cli.only("proposals")["reason"]
    digest = cli.digest()
    cli.ok("rebuild")
    assert cli.digest() == digest

    repository.write({"AGENTS.md": REST + LINE})
    assert kinds(cli) == []
    repository.write({"AGENTS.md": None})
    assert cli.ok("import", "instructions", "--json").json["gone"] == 2
    cli.approve(cli.only("proposals")["id"])
    assert (kinds(cli), cli.items("rules")) == ([], [])


@embedded
@pytest.mark.parametrize("above", ["{} do these:", "## {}"])
def test_a_line_has_changed_when_what_leads_into_it_has(cli, repository, above):
    learned(cli, repository, {"AGENTS.md": f"# Work\n{above.format('Never')}\n{LINE}"})
    repository.write({"AGENTS.md": f"# Our work\n{above.format('Never')}\n{LINE}"})
    assert kinds(cli) == []
    repository.write({"AGENTS.md": f"# Our work\n{above.format('Always')}\n{LINE}"})
    assert (kinds(cli), waiting(cli)) == (["retire_rule"], [LINE.strip("- \n")])


@embedded
def test_a_rule_that_is_kept_without_its_line_is_written_like_any_other(cli, repository):
    learned(cli, repository)
    repository.write({"AGENTS.md": REST})
    assert "Rule to retire" in cli.ok("review", stdin="q").stdout
    cli.ok("proposals", "dismiss", cli.only("proposals")["id"])
    assert kinds(cli) == []
    assert STATEMENT in (cli.folder / "AGENTS.md").read_text()


@embedded
def test_a_revision_from_the_changed_line_takes_the_retirements_place(cli, repository):
    rule_id = learned(cli, repository)
    repository.write({"AGENTS.md": CHANGED + REST})
    assert kinds(cli) == ["retire_rule"]
    teach(cli, same_as=rule_id[:8])
    assert kinds(cli) == ["improve_existing"]
    cli.approve(cli.only("proposals")["id"])
    assert kinds(cli) == []
    assert [line["line"] for line in cli.only("rules")["written_in"]] == [1]


@embedded
def test_tasks_and_proposals_go_and_return_with_their_directive(cli, repository):
    repository.commit({"AGENTS.md": REST + LINE})
    cli.ok("import", "instructions")
    repository.write({"AGENTS.md": REST})
    assert (kinds(cli), waiting(cli)) == ([], ["Keep answers short."])
    repository.write({"AGENTS.md": REST + LINE})
    cli.ok("sync")
    teach(cli)
    for text, expected in ((REST, []), (REST + LINE, ["new_rule"])):
        repository.write({"AGENTS.md": text})
        assert kinds(cli) == expected


@embedded
def test_a_line_is_gone_only_once_the_main_branch_has_lost_it(cli, repository):
    learned(cli, repository)
    repository.git("add", "--all")
    repository.commit({})
    repository.git("switch", "--create", "trial")
    repository.commit({"AGENTS.md": REST})
    assert kinds(cli) == []
    repository.git("switch", "main")
    repository.git("merge", "trial")
    assert kinds(cli) == ["retire_rule"]
    repository.git("switch", "--create", "old", "HEAD~1")
    assert kinds(cli) == ["retire_rule"]


@embedded
def test_a_line_from_an_unmerged_branch_is_not_missed_on_the_main_one(cli, repository):
    repository.commit({"AGENTS.md": REST})
    repository.git("switch", "--create", "trial")
    learned(cli, repository)
    repository.git("switch", "main")
    assert kinds(cli) == []
    repository.git("branch", "-D", "trial")
    assert kinds(cli) == ["retire_rule"]


@embedded
def test_another_repository_is_told_the_rule_and_never_misses_its_line(cli, repository, tmp_path):
    cli = cli.using(project="shop")
    learned(cli, repository)
    second = Repository(tmp_path / "api")
    second.commit({"AGENTS.md": REST})
    assert kinds(cli.within(second.path)) == []
    assert STATEMENT in (second.path / "AGENTS.md").read_text()

    second.write({"AGENTS.md": REST + LINE})
    assert kinds(cli.within(second.path)) == []
    repository.write({"AGENTS.md": REST})
    assert kinds(cli) == []


@embedded
def test_the_list_of_proposals_notices_a_changed_line_by_itself(cli, repository):
    learned(cli, repository)
    repository.commit({"AGENTS.md": REST + CHANGED})
    assert cli.only("proposals")["analysis_type"] == "retire_rule"


@embedded
def test_a_long_file_of_short_directives_takes_few_tasks(cli, repository):
    lines = [f"Mind thing {n}." for n in range(130)]
    repository.commit({"AGENTS.md": "".join(f"- {line}\n" for line in lines)})
    cli.ok("import", "instructions")
    assert cli.ok("learn", "tasks", "--json").json["total"] == 2
    assert waiting(cli) == lines


@embedded
@pytest.mark.parametrize(("given", "scope"), [([], ["docs/**"]), (["**"], [])])
def test_a_nested_files_rule_says_where_it_holds_and_a_reader_may_widen_it(
    cli, repository, given, scope
):
    repository.commit({"docs/AGENTS.md": LINE})
    cli.ok("import", "instructions")
    teach(cli, scope=given)
    proposal = cli.only("proposals")
    shown = cli.ok("proposals", "show", proposal["id"]).stdout
    assert proposal["scope"] == scope
    assert ("only within its scope, docs/**" in shown) is bool(scope)


@embedded
@pytest.mark.parametrize(
    ("text", "scripts"),
    [('[tasks."test:ci"]\nrun = "go test"\n', ["mise run test:ci"]), ("tasks = 1", []), ("[", [])],
)
def test_a_reader_is_told_the_tasks_of_mise(cli, repository, text, scripts):
    repository.commit({"AGENTS.md": LINE, "mise.toml": text})
    cli.ok("import", "instructions")
    (task,) = cli.ok("learn", "tasks", "--json").json["items"]
    assert task["repository"]["scripts"] == scripts
