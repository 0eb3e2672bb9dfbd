from tests.app.console.test_forms import fault_in
from tests.app.http.api import Api, bearer
from tests.support.cli import Cli
from tests.support.samples import utcnow, utcnows

SAID = "use pnpm instead of npm"


def send(api: Api, number: int) -> str:
    row = {name: utcnow(number)[name] for name in ("path", "before", "after")}
    return api.post("/feedback?way=code", data=row, follow_redirects=True).text


def test_after_a_dismissal_every_way_in_says_how_many_more_it_takes(api: Api, cli: Cli) -> None:
    assert "drafted after 2 more corrections" in send(api, 0)
    assert "drafted after 1 more correction " in send(api, 1)
    assert "It supports" in send(api, 2)
    cli.ok("proposals", "dismiss", cli.only("proposals")["id"])
    fourth = send(api, 3)
    assert ("was dismissed" in fourth, "again after 2 more corrections" in fourth) == (True, True)
    row = {name: utcnow(4)[name] for name in ("path", "before", "after")}
    (outlook,) = api.post("feedback/corrections", json=row).json()["outlook"]
    assert "again after 1 more correction " in outlook
    assert "It supports" in send(api, 5)

    (proposal,) = cli.ok("correct", SAID, "--json").json["proposals"]
    cli.ok("proposals", "dismiss", proposal["id"])
    said = [cli.ok("correct", SAID).stdout for _ in range(3)]
    assert ("2 more" in said[0], "1 more" in said[1], "Proposal" in said[2]) == (True, True, True)


def test_a_correction_is_taken_back_by_its_author_unless_a_rule_rests_on_it(
    api: Api, cli: Cli
) -> None:
    cli.learn(utcnows())
    assert "rests on this" in api.delete("feedback/corrections/utcnow-0").json()["detail"]
    command = cli.ok("correct", SAID).stderr.split("`rulewheel ")[-1].partition("`")[0]
    cli.ok(*command.split(), "--yes")
    assert cli.items("proposals") == []

    api.headers.update(bearer(cli, "ci", "producer"))
    id_ = api.post("/feedback", data={"text": SAID}).headers["location"].rpartition("=")[2]
    assert len(cli.items("proposals")) == 1
    assert api.post("/feedback/take-back", data={"correction": "utcnow-0"}).status_code == 404
    taken = api.post("/feedback/take-back", data={"correction": id_}, follow_redirects=True)
    assert "was taken back" in taken.text
    assert (cli.items("proposals"), len(cli.items("corrections"))) == ([], 3)


def test_a_wrong_correction_is_explained_beside_its_field(api: Api) -> None:
    code, diff = {"path": "a.py", "before": "a", "after": "b"}, "-a\n+b"
    for way, form, field, words in [
        ("text", {"text": " "}, "text", "must not be empty"),
        ("code", code | {"path": ""}, "path", "must not be empty"),
        ("code", code | {"path": "a" * 2000}, "path", "at most 1024"),
        ("code", code | {"after": "a"}, "after", "the same"),
        ("diffs", {"original_diff": diff}, "corrected_diff", "must not be empty"),
        ("diffs", {"original_diff": diff, "corrected_diff": "so"}, "corrected_diff", "not a diff"),
    ]:
        wrong, said = fault_in(api.post(f"/feedback?way={way}", data=form).text)
        assert (wrong, words in said, "_" in said) == (field, True, False), said
