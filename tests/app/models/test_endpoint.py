import math

import pytest

from rulewheel.errors import WrongCallError
from rulewheel_app.models.endpoint import Endpoint, Provider, parse_endpoint


def test_a_model_name_may_hold_colons() -> None:
    assert parse_endpoint("openai:qwen3:4b", "http://localhost:11434/v1", " key\n", 5) == Endpoint(
        Provider.OPENAI, "qwen3:4b", "http://localhost:11434/v1", "key", 5
    )


def test_blank_settings_count_as_unset() -> None:
    assert parse_endpoint("gemini:flash", "", " ") == Endpoint(Provider.GEMINI, "flash")


@pytest.mark.parametrize("spelling", ["", "gemini", "gemini:", ":flash", "bard:x", "openai:a b"])
def test_a_bad_spelling_is_refused_with_the_right_ones(spelling: str) -> None:
    with pytest.raises(WrongCallError, match="gemini:MODEL"):
        parse_endpoint(spelling)


@pytest.mark.parametrize(
    "url",
    [
        "localhost:8000",
        "ftp://localhost",
        "http://",
        "http://[::1",
        "http://localhost:port",
        "http://me:secret@localhost",
        "http://localhost/?key=secret",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url: str) -> None:
    with pytest.raises(WrongCallError, match="URL") as refusal:
        parse_endpoint("openai:small", url)
    assert "secret" not in str(refusal.value)


def test_a_key_that_cannot_be_a_header_is_refused() -> None:
    with pytest.raises(WrongCallError, match="key"):
        parse_endpoint("openai:small", api_key="two\nlines")


@pytest.mark.parametrize("seconds", [0, -1, math.inf, math.nan])
def test_the_time_limit_must_be_a_positive_number(seconds: float) -> None:
    with pytest.raises(WrongCallError, match="time limit"):
        parse_endpoint("openai:small", timeout_seconds=seconds)


def test_printing_an_endpoint_does_not_show_its_key() -> None:
    assert "secret" not in repr(parse_endpoint("openai:small", api_key="secret"))
