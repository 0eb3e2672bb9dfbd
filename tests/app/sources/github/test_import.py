import time

import pytest

from tests.app.sources.github.hub import NAME, TOKEN, primary_limit, secondary_limit, serving
from tests.app.sources.github.pulls import FIX, RIGHT, WRONG, Pull, corrected_pull, lessons


@pytest.fixture
def pauses(monkeypatch):
    asked, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda s: asked.append(s) if s >= 1 else sleep(s))
    return asked


def test_an_import_goes_on_from_where_the_last_stopped(cli, hub):
    for name in ("created", "paid", "shipped", "closed"):
        corrected_pull(hub, name)
    hub.pulls[2]["merged_at"] = None
    first = cli.ok("import", "github", f"https://github.com/{NAME}.git", "--limit", "2", "--json")
    assert (first.json["added"], "There are more" in first.stderr) == (2, True)
    assert "Read 1 pull request; 2 were read before." in cli.ok("import", "github", NAME).stderr
    again = cli.ok("import", "github", NAME.upper(), "--pr", "1", "--json").json
    assert (again["added"], again["known"]) == (0, 1)
    assert "not been merged" in cli.run("import", "github", NAME, "--pr", "2").stderr


def test_since_leaves_out_earlier_merges(cli, hub):
    corrected_pull(hub)
    since = corrected_pull(hub, "paid")["pull_request"]["merged_at"]
    assert lessons(cli, "--since", since) == [FIX]


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (primary_limit, 901),
        (lambda: secondary_limit(403, retry_after="17"), 17),
        (secondary_limit, 60),
        (lambda: (502, {}, b"<html>"), 1),
    ],
)
def test_it_waits_as_long_as_github_asks(cli, hub, pauses, fault, seconds):
    corrected_pull(hub)
    hub.faults.append(fault())
    assert lessons(cli) == [FIX]
    assert pauses == [pytest.approx(seconds, rel=0.1)]


def test_an_outage_ends_the_import_and_loses_nothing(cli, hub, pauses):
    corrected_pull(hub)
    hub.broken["graphql"] = 200, {}, {"errors": [{"type": "RATE_LIMITED"}]}
    failed = cli.run("import", "github", NAME)
    assert (failed.code, pauses) == (1, [60, 120, 240])
    hub.broken.clear()
    assert lessons(cli) == [FIX]


def test_a_pull_request_that_cannot_be_read_holds_up_no_other(cli, hub):
    corrected_pull(hub)["pull_request"]["head"]["sha"] = "f" * 40
    corrected_pull(hub, "paid")
    result = cli.run("import", "github", NAME, "--json")
    assert (result.code, result.json["added"], result.json["set_aside"]) == (1, 1, 1)
    assert f"{NAME}#1" in result.stderr


@pytest.mark.parametrize("header", ["Location", "Link"])
def test_the_token_never_follows_an_answer_to_another_host(cli, hub, repository, header):
    with serving(repository) as elsewhere:
        link = 200, {"Link": f'<{elsewhere.url}/next>; rel="next"'}, []
        hub.faults.append(link if header == "Link" else (301, {"Location": elsewhere.url}, {}))
        result = cli.run("import", "github", NAME)
    assert (result.code, "leads away" in result.stderr, elsewhere.requests) == (1, True, [])


def test_a_renamed_repository_is_followed(cli, hub):
    corrected_pull(hub)
    hub.faults.append((301, {"Location": f"{hub.url}/repos/{NAME}/pulls"}, {}))
    assert cli.ok("import", "github", "example/old-name", "--json").json["added"] == 1


def test_a_repositorys_own_settings_cannot_redirect_the_token(cli, hub):
    cli.write({"rulewheel.yaml": f"github_api_url: {hub.url}\n"})
    cli.using(github_api_url="").ok("trust")
    result = cli.using(github_api_url="").run("import", "github", NAME)
    assert (result.code, hub.requests) == (2, [])


def test_a_token_of_githubs_own_tools_goes_to_no_other_address(cli, hub):
    without = cli.using(github_token="")
    without.variables["GITHUB_TOKEN"] = TOKEN
    assert "No github_token" in without.ok("import", "github", NAME).stderr
    assert {authorization for _, authorization in hub.requests} == {None}


@pytest.mark.parametrize(
    ("repository_name", "token", "code", "cause"),
    [
        ("shop", TOKEN, 2, "OWNER/REPO"),
        ("example/..", TOKEN, 2, "OWNER/REPO"),
        ("example/none", TOKEN, 1, "has no /repos/example/none"),
        (NAME, "wrong-token", 1, "does not accept the token"),
        (NAME, "two\nlines", 2, "characters"),
    ],
)
def test_a_mistake_is_named(cli, repository_name, token, code, cause):
    result = cli.using(github_token=token).run("import", "github", repository_name)
    assert (result.code, cause in result.stderr, token in result.stderr) == (code, True, False)


@pytest.mark.parametrize(
    ("part", "reply"),
    [
        ("graphql", (200, {}, {"data": {"repository": None}, "errors": [{"type": "FORBIDDEN"}]})),
        ("contents/large.py", (403, {}, {"errors": [{"resource": "Blob", "code": "too_large"}]})),
    ],
)
def test_what_github_withholds_does_not_lose_the_rest(cli, hub, repository, part, reply):
    pull = Pull(hub)
    repository.commit_as_agent({"large.py": "a = 1\n", "orders.py": WRONG})
    repository.commit({"large.py": "a = 1  \n", "orders.py": RIGHT})
    pull.merge()
    hub.broken[part] = reply
    assert lessons(cli) == [FIX]
