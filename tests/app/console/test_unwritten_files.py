"""A change of a rule while the bundle has conflict markers, by every way in."""

from pathlib import Path

from tests.app.http.api import in_process
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, preference, utcnows

WHY = {"reason": "The team agreed."}


def test_every_change_says_that_the_files_were_not_written_and_the_cure(
    cli: Cli, tmp_path: Path
) -> None:
    Repository(cli.folder)
    rule = cli.learn(utcnows())
    cli.write({"new.py": MISTAKE})
    cli.ok("check", "new.py")
    finding = cli.only("findings")["id"]
    cli.ingest(preference(f"old{n}", f"new{n}") for n in range(3))
    one, two, three = (
        cli.ok("proposals", "show", each["id"], "--json").json for each in cli.items("proposals")
    )
    bundle = cli.folder / ".rulewheel/rules.json"
    ours = bundle.read_text()
    conflict = f"<<<<<<< HEAD\n{ours}=======\n{ours}>>>>>>> other\n"
    bundle.write_text(conflict)
    verbs = ("promote", "demote", "retire", "restore")

    results = [cli.run("proposals", "approve", one["id"])]
    results += [cli.run("rules", verb, rule, "--reason", "Agreed.") for verb in verbs]
    with in_process(cli, tmp_path / "log") as api:
        answers = [
            api.approve(two),
            api.post(f"findings/{finding}/judge", json={"correct": True}),
            api.post(f"rules/{rule}/edit", json=WHY | {"changes": {"severity": "HIGH"}}),
            api.post("rules/graduate"),
            api.post("forget", json={"correction_ids": ["utcnow-2"]}),
            *(api.post(f"rules/{rule}/{verb}", json=WHY) for verb in verbs),
        ]
        pages = [
            api.post(f"/proposals/{three['id']}/approve", data={"digest": three["digest"]}),
            *(api.post(f"/rules/{rule}/{verb}", data=WHY) for verb in verbs),
            api.post(f"/rules/{rule}/findings", data={"finding": finding, "correct": "false"}),
        ]

    said = [one.stderr for one in results] + [one.json()["files_not_written"] for one in answers]
    for text in (*said, *(page.text.partition('role="alert"')[2][:600] for page in pages)):
        assert ("no file was written" in text, "sync --merge" in text) == (True, True), text
    assert {one.code for one in results} == {1}
    assert not any("It was not saved" in page.text for page in pages)
    assert bundle.read_text() == conflict
    bundle.write_text(ours)
    cli.ok("sync")
    assert len(cli.items("rules")) == 4
