import json
import re
from pathlib import Path

import pytest

from rulewheel.events.dead_letter import dead_letter
from rulewheel.events.wire import encode
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from tests.app.http.api import Api, bearer, in_process
from tests.support.cli import Cli
from tests.support.cluster import cluster, graph_settings, search_settings
from tests.support.pipeline import captured
from tests.support.samples import START, preference, utcnow, utcnows


def approval(api: Api) -> tuple[str, dict[str, str]]:
    found = re.search(
        r'action="([^"]+/approve[^"]*)">\s*<input [^>]* value="(\w+)"', api.get("/").text
    )
    return found[1], {"digest": found[2]}


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/", "rulewheel init"),
        ("/rules", "rulewheel rules add"),
        ("/overview", "rulewheel init"),
        ("/dashboard/meta-loop", "rulewheel meta run"),
    ],
)
def test_an_empty_page_says_what_to_do_next_under_a_strict_policy(
    api: Api, path: str, advice: str
) -> None:
    answer = api.get(path)
    policy = answer.headers["content-security-policy"]
    assert (advice in answer.text, "default-src 'none'" in policy, "unsafe" in policy) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("with_token", [False, True])
def test_a_form_from_another_site_does_nothing(api: Api, cli: Cli, with_token: bool) -> None:
    cli.ingest(utcnows())
    if with_token:
        del api.headers["Authorization"]
        api.post("/sign-in", data={"token": bearer(cli, "lead", "maintainer")["Authorization"][7:]})
    path, form = approval(api)
    foreign = [
        {"Origin": "https://example.com"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        *[{"Host": "example.com", "Origin": "http://example.com"}] * (not with_token),
    ]
    assert {api.post(path, data=form, headers=headers).status_code for headers in foreign} == {403}
    assert cli.items("rules") == []
    assert api.post(path, data=form, headers={"Origin": str(api.base_url)}).status_code == 303
    assert cli.only("rules")["approved_by"] == ("lead" if with_token else "local")


def test_a_link_from_another_site_opens_the_console(api: Api) -> None:
    assert api.get(
        "/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    ).is_success


def test_a_sign_in_leads_only_to_the_console_and_ends_with_its_token(api: Api, cli: Cli) -> None:
    del api.headers["Authorization"]
    form = {"token": bearer(cli, "lead", "maintainer", "shop")["Authorization"][7:]}
    for elsewhere in ("//example.com", "https://example.com", "/\\example.com"):
        assert api.post("/sign-in", data=form | {"to": elsewhere}).headers["location"] == "/"
    assert "project_id=shop" in api.get("/").text
    assert api.get("/", params={"project_id": "other"}).status_code == 403
    assert api.get("rules").status_code == 401  # the API takes no cookie
    cli.ok("tokens", "revoke", "lead")
    assert api.get("/rules").headers["location"] == "/sign-in?to=%2Frules"


def test_a_bad_correction_is_explained_and_keeps_what_was_typed(api: Api) -> None:
    answer = api.post(
        "/feedback?way=diffs", data={"original_diff": "no diff", "corrected_diff": "nor this"}
    )
    assert (answer.status_code, 'role="alert"' in answer.text, "\nnor this<" in answer.text) == (
        422,
        True,
        True,
    )


def test_a_form_sent_twice_counts_once_and_the_same_words_later_count_again(
    api: Api, cli: Cli
) -> None:
    for mark in ("first", "first", "second"):
        api.post("/feedback", data={"text": "Keep functions short.", "mark": mark})
    assert [one["source"] for one in cli.items("corrections")] == ["rulewheel/console"] * 2


def test_lists_are_paged_searched_and_filtered(api: Api, cli: Cli) -> None:
    cli.ingest(preference(f"old{n}", f"new{n}") for n in range(12))
    assert [api.get("/", params={"number": n}).text.count("<article") for n in (1, 2)] == [10, 2]
    one, other = (cli.approve(proposal["id"]) for proposal in cli.items("proposals")[:2])
    assert api.post(f"/rules/{one}/retire", data={"reason": " "}).status_code == 422
    api.post(f"/rules/{one}/retire", data={"reason": "It is done."})
    word = cli.only("rules")["check"]["command"]

    def listed(**query: str) -> list[str]:
        return re.findall(r'href="/rules/(\w+)"', api.get("/rules", params=query).text)

    assert (listed(), listed(status="retired"), listed(severity="LOW")) == ([other], [one], [])
    assert (listed(q=word), listed(q="absent")) == ([other], [])
    assert "It is done." in api.get(f"/rules/{one}").text


def test_a_page_that_is_not_there_says_so_as_a_page(api: Api) -> None:
    for path in ("/rules/ffff", "/proposals/ffff", "/nowhere"):
        answer = api.get(path)
        assert (answer.status_code, answer.headers["content-type"][:9]) == (404, "text/html")


def test_a_dead_letter_is_retried_from_the_overview(api: Api, cli: Cli) -> None:
    event = encode(captured(utcnow(0), "default")).decode()
    letter = dead_letter("default", "a topic", "the disk was full", event, START, event)
    deployment = Deployment(Settings(home=cli.home), print)
    deployment.dead_letters.add([letter])
    deployment.close()
    retry = re.search(r'formaction="([^"]+)"', api.get("/overview").text)[1]
    assert "Nothing has been set aside" in api.post(retry, follow_redirects=True).text
    assert cli.only("corrections")["id"] == "utcnow-0"


def test_discarding_a_dead_letter_asks_first_and_keeps_the_page(api: Api, cli: Cli) -> None:
    cli.run("ingest", "-", stdin="".join(f'{{"path": "{n}.py"}}\n' for n in range(12)))
    page = api.get("/overview?letter=2").text
    discard = re.search(r'action="([^"]+/discard[^"]*)"', page)[1]
    assert page.count("<button data-confirm=") == 2
    assert api.post(discard).headers["location"] == "/overview?letter=2#letters"


def test_the_meta_loop_page_shows_verdicts_and_what_they_blocked(api: Api, cli: Cli) -> None:
    rules = [{"name": "high_fail_rate", "severity": "fail"}, {"name": "repeated_tool_failure"}]
    cli.ok("record", "task", "failed")
    for _ in range(7):
        cli.ok("record", "tool-failure", "Bash", "--call", "make", "--conversation", "one")
    cli.using(meta_loop=json.dumps({"rules": rules})).run("meta", "run")
    text = api.get("/dashboard/meta-loop").text
    assert all(
        words in text for words in ("blocked by high_fail_rate", "ratio <code>1", "Held back")
    )


def test_the_console_works_on_the_cluster_with_its_search_and_graph(tmp_path: Path) -> None:
    with (
        cluster(tmp_path, **search_settings(), **graph_settings()) as team,
        in_process(team.cli, tmp_path / "server.log") as api,
    ):
        team.cli.ingest(utcnows())
        path, form = approval(api)
        assert "Approved" in api.post(path, data=form, follow_redirects=True).text
        rule = team.cli.only("rules")["id"]
        assert rule in api.get("/rules", params={"q": "utcnow"}).text
        assert "New rule, from 3 corrections" in api.get(f"/rules/{rule}").text
        assert "Graph" in api.get("/overview").text
        assert (
            api.read("search", q="utcnow")["total"]
            == len(api.read(f"graph/lineage/{rule}")["rules"])
            == 1
        )
