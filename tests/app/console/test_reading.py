import json
import re

import pytest

from rulewheel_app.models.hosted_reader import HostedReader
from tests.app.cli.test_learn import SAID, STATEMENT, answer, checked
from tests.app.http.api import Api
from tests.support.cli import Cli

GOOD, BAD = (json.dumps({"lessons": [one]}) for one in (checked(), checked(quote="zeppelin")))


def shown(api: Api) -> str:
    return " ".join(re.sub(r"<[^>]+>", " ", api.get("/reading").text).split())


@pytest.mark.parametrize("command", [("learn", "--yes"), ("correct", SAID)])
def test_a_reading_in_another_process_is_followed_as_it_goes(
    api: Api, cli: Cli, monkeypatch: pytest.MonkeyPatch, command: tuple[str, str]
) -> None:
    replies, meanwhile = iter([BAD, GOOD]), []
    monkeypatch.setattr(
        HostedReader, "reply", lambda *_: meanwhile.append(shown(api)) or next(replies)
    )
    hosted = cli.using(model="openai:scripted", model_url=str(api.base_url))
    if command[0] == "learn":
        cli.ok("correct", SAID)
        assert re.search(rf"Waiting 1 task Nobody is reading.*{SAID[:20]}", shown(api))
    else:
        hosted.ok("learn", "--yes")
    hosted.ok(*command)

    assert re.search(r"scripted reading .* 0 of 1 task read", meanwhile[0])
    assert re.search("scripted reading .* An answer was refused", meanwhile[1])
    assert re.search(rf"finished .* 1 of 1 task read.*{STATEMENT} require.*0 tasks", shown(api))


def test_a_refused_answer_is_shown_until_its_words_are_forgotten(api: Api, cli: Cli) -> None:
    cli.ok("correct", SAID)
    answer(cli, checked(check={"kind": "forbid", "action": {"suite": "x"}}))
    assert re.search("An answer was refused: .*suite.* Waiting", shown(api))
    cli.ok("forget", "--containing", "suite", "--yes")
    assert "suite" not in shown(api)
