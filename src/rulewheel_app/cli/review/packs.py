"""`rulewheel packs`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel_app.cli.enforce.sync import mention_changed
from rulewheel_app.cli.review.confirm_incoming import Approve, confirm_incoming
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, inert, print_list, say

if TYPE_CHECKING:
    from rulewheel_app.services.packs.project_packs import PackChange, ProjectPacks

app = typer.Typer(
    help="Take shared rules into the project, and share its own.", no_args_is_help=True
)
Name = Annotated[str, typer.Argument(help="The pack's name.")]
Rev = Annotated[str | None, typer.Option(help="A tag, a branch or the whole id of a commit.")]
Enforce = Annotated[bool, typer.Option("--enforce", help="Skip the shadow, for all its rules.")]


@app.command("list")
def list_packs(context: typer.Context, as_json: AsJson = False) -> None:
    """List the project's packs. `rules list` has their rules."""
    print_list(
        _packs(context).listed(),
        as_json,
        "NAME, RULES, OFF, PINNED TO, SOURCE",
        lambda p: (
            p.name,
            len(p.modes),
            [*p.modes.values()].count("off"),
            (p.commit or p.digest)[:12],
            p.source,
        ),
        "The project has no packs. `rulewheel packs add` takes one.",
    )


@app.command()
def add(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="A folder, or a git repository's URL.")],
    rev: Rev = None,
    path: Annotated[str, typer.Option(help="The pack's folder within the source.")] = ".",
    name: Annotated[str | None, typer.Option(help="Call it this here.")] = None,
    enforce: Enforce = False,
    approve: Approve = None,
    as_json: AsJson = False,
) -> None:
    """Preview a pack and replay its rules. Once you approve, a copy enters the repository."""
    from rulewheel_app.services.packs.project_packs import Pin

    packs = _packs(context)
    change = packs.addition(Pin(source=source, path=path, ref=rev), name, enforce)
    _offer(packs, change, approve, as_json)


@app.command()
def update(
    context: typer.Context,
    name: Name,
    rev: Rev = None,
    enforce: Enforce = False,
    approve: Approve = None,
    as_json: AsJson = False,
) -> None:
    """Preview what has changed in a pack's source, and take it once you approve."""
    packs = _packs(context)
    _offer(packs, packs.update(name, rev, enforce), approve, as_json)


@app.command()
def switch(
    context: typer.Context,
    named: Annotated[str, typer.Argument(metavar="ID", help="A pack's rule, or a whole pack.")],
    mode: Annotated[Literal["off", "shadow", "enforced"], typer.Argument(help="From now on.")],
) -> None:
    """Switch a pack's rule off, put it in shadow, or enforce it."""
    count, changed = _packs(context).switch(named, mode)
    print(f"Switched {counted(count, 'rule')} to {mode}.")
    mention_changed(changed)


@app.command()
def remove(context: typer.Context, name: Name) -> None:
    """Take a pack and all its rules out of the project."""
    changed = _packs(context).remove(name)
    print(f"Removed pack {name}.")
    mention_changed(changed)


@app.command()
def export(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where to write it.")],
    name: Annotated[str | None, typer.Option(help="[default: the folder's]")] = None,
) -> None:
    """Write the project's own rules as a pack, in their public form."""
    from rulewheel_app.services.packs.pack_format import write_pack
    from rulewheel_app.services.rules.rulebook import Rulebook

    book = Rulebook(session_of(context).workspace, Path.cwd())
    rules = [rule for rule in book.rules.values() if rule.level == "project"]
    write_pack(folder, name or folder.resolve().name, rules)
    print(inert(f"Wrote {counted(len(rules), 'rule')} to {folder}."))
    for rule in book.all.values():
        if rule.level == "project" and rule.conflict and not rule.in_force:
            say(f"Left out: {rule.conflict}")


def _packs(context: typer.Context) -> "ProjectPacks":
    from rulewheel_app.services.packs.project_packs import ProjectPacks

    return ProjectPacks(session_of(context).workspace, Path.cwd())


def _offer(packs: "ProjectPacks", change: "PackChange", digest: str | None, as_json: bool) -> None:
    confirm_incoming(change.preview, digest, as_json, lambda: mention_changed(packs.take(change)))
