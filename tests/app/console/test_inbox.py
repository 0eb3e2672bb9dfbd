import html
import re

import pytest

from rulewheel_app.services.review.replay import memory
from tests.app.cli.test_conduct_rules import proposed
from tests.app.http.api import Api, bearer, in_thread
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import preference, utcnows

PART = {"Rulewheel-Part": "true"}


def form_in(page: str, action: str) -> dict[str, str]:
    """Its hidden fields, as a browser would send them."""
    form = re.search(rf'action="[^"]+/{action}[^"]*">(.*?)</form>', page, re.DOTALL)[1]
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in fields}


def test_the_second_person_is_shown_the_change_and_keeps_their_text(api: Api, cli: Cli) -> None:
    cli.ingest(utcnows())
    path = f"/proposals/{cli.only('proposals')['id']}"
    opened = api.get(path).text
    api.post(f"{path}/edit", data=form_in(opened, "edit") | {"statement": "Theirs."})

    typed = {"approve": {}, "dismiss": {"reason": "Too vague."}, "edit": {"scope": "app/**"}}
    for action, fields in typed.items():
        again = api.post(f"{path}/{action}", data=form_in(opened, action) | fields)
        assert (again.status_code, "changed since you saw it" in again.text) == (409, True)
        assert re.search(r"<ins>(<mark>)?Theirs", again.text)
        assert all(text in again.text for text in fields.values())
    assert cli.only("proposals")["scope"] != ["app/**"]
    # A slip of their own must not hide it, since the form that comes back would then be taken.
    slip = api.post(f"{path}/edit", data=form_in(opened, "edit") | {"check": "kind: forbid"})
    assert re.search(r"<ins>(<mark>)?Theirs.*aria-invalid", slip.text, re.DOTALL)

    api.post(f"{path}/edit", data=form_in(again.text, "edit") | typed["edit"])
    now = cli.only("proposals")
    assert (now["statement"], now["scope"]) == ("Theirs.", ["app/**"])

    seen = form_in(api.get(path).text, "dismiss")
    answers = [api.post(f"{path}/dismiss", data=seen | {"reason": why}) for why in "AAB"]
    assert [one.status_code for one in answers] == [303, 303, 409]
    assert ("already dismissed" in answers[2].text, "\nB<" in answers[2].text) == (True, True)


def test_a_long_list_holds_nothing_to_approve_with_until_a_row_is_opened(
    api: Api, cli: Cli
) -> None:
    cli.ingest(preference(f"old{n}", f"new{n}") for n in range(21))
    listed = api.get("/").text
    rows = re.findall(r'class="row" href="([^"]+)"', listed)
    assert (len(rows), "digest" in listed) == (21, False)

    path, card = rows[0].partition("?")[0], api.get(rows[0], headers=PART).text
    assert api.post(f"{path}/approve", headers=PART).status_code == 409
    done = api.post(f"{path}/approve", data=form_in(card, "approve"), headers=PART).text
    assert ("Approved" in done, "<html" in done, len(cli.items("rules"))) == (True, False, 1)


def test_a_personal_rule_is_offered_only_at_the_persons_own_machine(api: Api, cli: Cli) -> None:
    cli.ingest([preference("npm", "pnpm"), preference("pip", "uv")])
    one, other = (f"/proposals/{each['id']}" for each in cli.items("proposals"))
    form = form_in(api.get(one).text, "approve") | {"personal": "enforced"}
    done = api.post(f"{one}/approve", data=form, follow_redirects=True).text
    link = re.search(r'Made personal.*?href="(/rules/[^"]+)"', done, re.DOTALL)[1]
    assert "only you see it" in api.get(link).text
    assert cli.ok("--personal", "rules", "list", "--json").json["items"][0]["shadow"] is False

    api.headers.update(bearer(cli, "lead", "maintainer"))
    page = api.get(other).text
    forced = api.post(f"{other}/approve", data=form_in(page, "approve") | {"personal": "true"})
    assert ("personal" in page, forced.status_code, len(cli.items("proposals"))) == (False, 403, 1)


def test_the_past_is_replayed_again_only_when_it_or_the_check_has_changed(
    cli: Cli, monkeypatch: pytest.MonkeyPatch
) -> None:
    (repository := Repository(cli.folder)).commit({"a.py": ""})
    proposal, replays, replay = proposed(cli), [], memory.replay
    monkeypatch.setattr(memory, "replay", lambda *given: replays.append(1) or replay(*given))
    monkeypatch.setattr("rulewheel_app.services.review.replay.past.own_transcripts", lambda _: [])
    with in_thread(cli.home, folder=cli.folder, project=proposal["project_id"]) as api:
        for path in ("/", "/", f"/proposals/{proposal['id']}"):
            assert "Replay:" in api.get(path).text
        assert len(replays) == 1
        repository.commit({"b.py": ""})
        api.get("/")
    assert len(replays) == 2


def test_a_producer_who_opens_the_inbox_lands_on_feedback(api: Api, cli: Cli) -> None:
    assert api.get("/", headers=bearer(cli, "ci", "producer")).headers["location"] == "/feedback"


def test_a_step_runs_with_the_settings_as_they_are_now(cli: Cli) -> None:
    with in_thread(cli.home, folder=cli.folder) as api:
        cli.write({"rulewheel.yaml": "meta_loop: {rules: [{name: high_fail_rate}]}\n"})
        assert [one["rule"] for one in api.post("meta/run").json()["verdicts"]] == [
            "high_fail_rate"
        ]
        cli.write({"rulewheel.yaml": "meta_loop: {rules: [{name: repeated_tool_failure}]}\n"})
        ran = api.post("/dashboard/meta-loop", follow_redirects=True)
        assert "repeated_tool_failure" in ran.text
        for wrong in ("meta_loop: [", "meta_loop: {rules: [{name: x, import: 'a:b'}]}"):
            cli.write({"rulewheel.yaml": wrong})
            refused = api.post("/dashboard/meta-loop")
            assert (refused.is_client_error, "rulewheel.yaml" in refused.text) == (True, True)
