"""The pages about rules, as a browser without scripts gets them."""

import html
import re
from pathlib import Path

from tests.app.cli.test_conduct_rules import proposed
from tests.app.hooks.agents import Agent
from tests.app.http.api import Api, bearer, in_process
from tests.app.levels.test_packs import PACK, approved
from tests.app.levels.test_personal import make_personal
from tests.support.cli import Cli
from tests.support.repository import Repository, write_files
from tests.support.samples import MISTAKE, utcnows

WHY = ("--reason", "Agreed.")


def words(page: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def value_of(name: str, page: str) -> str:
    return re.search(rf'name="{name}" value="(\w+)"', page)[1]


def test_an_edit_is_previewed_a_stale_one_keeps_its_text_and_a_version_comes_back(
    api: Api, cli: Cli
) -> None:
    path = f"/rules/{(rule := cli.learn(utcnows()))}"
    form = {"digest": value_of("digest", api.get(path).text), "reason": "Mine."}
    form |= {"check": "", "was_check": "kind: code"}
    cli.using(actor="ana").ok("rules", "edit", rule, "--statement", "Ana's words.", *WHY)
    for sent in (form | {"reason": " "}, form):  # no fault may hide the other's change
        refused = api.post(f"{path}/edit", data=sent).text
        assert "ana edited it" in words(refused)
    assert 'value="Mine."' in refused

    form["digest"] = value_of("digest", refused)
    preview = api.post(f"{path}/edit", data=form).text
    assert ("catches 0 of 3" in preview, cli.only("rules")["check"]["kind"]) == (True, "code")
    api.post(f"{path}/edit", data=form | {"approve": value_of("approve", preview)})
    assert cli.only("rules")["check"]["kind"] == "guidance"

    assert "Restore version 1" in api.get(path).text
    restore, form = f"{path}/restore?version=1", {"reason": "It helped."}
    api.post(
        restore, data=form | {"approve": value_of("approve", api.post(restore, data=form).text)}
    )
    assert (cli.only("rules")["check"]["kind"], cli.only("rules")["revision"]) == ("code", 4)


def test_a_rule_is_found_by_its_id_its_signs_or_after_retirement_and_still_counts(
    api: Api, cli: Cli
) -> None:
    retired, strict = cli.learn(utcnows()), cli.approve(proposed(cli, statement="Use ===.")["id"])
    cli.write({"new.py": MISTAKE})
    cli.ok("check", "new.py")
    cli.ok("findings", "judge", cli.only("findings")["id"], "true")
    cli.ok("rules", "retire", retired, *WHY)
    wanted = {"===": [strict], strict[:8]: [strict], "utcnow": [retired], "!==": [], "": [strict]}
    for text, ids in wanted.items():
        assert re.findall(r'href="/rules/(\w+)"', api.get("/rules", params={"q": text}).text) == ids
        if text:
            assert [one["id"] for one in api.read("search", q=text)["items"]] == ids
    overview = words(api.get("/overview").text)
    assert ("1 mistake caught" in overview, "None yet" in overview) == (True, False)
    assert "datetime.utcnow(). retired" in overview


def test_every_level_is_listed_with_its_conflicts_and_a_token_sees_no_personal_rule(
    cli: Cli, tmp_path: Path
) -> None:
    Repository(cli.folder)
    cli = cli.using(background_drain="off")
    cli.ok("correct", "Use uv instead of pip")
    mine = make_personal(cli)
    write_files(tmp_path / "house", PACK)
    packs = approved(cli, "add", str(tmp_path / "house"))["rules"][0]["id"]
    bun, yarn = (
        cli.approve(proposed(cli, {"kind": "command", "command": "npm", "rewrite": new}, new)["id"])
        for new in ("bun", "yarn")
    )
    with in_process(cli, tmp_path / "log") as api:
        api.headers["Accept"] = "text/html"
        reason = "they replace the same thing differently"
        for path in ("/rules", "/overview", *(f"/rules/{id_}" for id_ in (bun, yarn, packs))):
            assert reason in api.get(path).text, path
        assert re.search("pack house .* personal", words(api.get("/rules").text))
        assert "Replay: " in api.get(f"/rules/{mine}?replay=true").text

        api.post(f"/rules/{mine}/pause", data={"whom": "me", "span": "1h"})
        assert not Agent(cli).runs("pip install x").input
        api.post(f"/rules/{mine}/resume", data={"whom": "me"})
        assert Agent(cli).runs("pip install x").input
        sent = {"whom": "everyone", "span": "1d"}
        page = api.post(f"/rules/{bun}/pause", data=sent, follow_redirects=True).text
        assert "paused for everyone" in page
        assert "paused_until" in (cli.folder / f".rulewheel/rules/{bun}.yaml").read_text()
        api.post(f"/rules/{bun}/resume", data=sent)
        assert cli.ok("rules", "show", bun, "--json").json["paused_until"] is None

        api.headers.update(bearer(cli, "lead", "maintainer", "*"))
        listed = api.get("/rules").text
        assert (packs in listed, mine in listed, api.get(f"/rules/{mine}").status_code) == (
            True,
            False,
            404,
        )
        assert api.post(f"/rules/{mine}/retire", data={"reason": "No."}).status_code == 404
        assert api.post(f"/rules/{bun}/pause", data=sent | {"whom": "me"}).status_code == 409
