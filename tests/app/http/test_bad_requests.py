from typing import Any

import pytest

from tests.app.http.api import Api

PATH = "feedback/corrections"
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "not JSON"),
        (b'{"text": "\\ud800"}', 400, "not JSON"),
        (b'{"pr_number": NaN}', 400, "not JSON"),
        (b"[" * 65 + b"]" * 65, 400, "nested"),
        (b"[" * 100_000, 400, "nested"),
        (b" " * (4 * 2**20 + 1), 413, "4 MiB"),
        (b"", 422, "is missing"),
        (b"{}", 422, "a row needs"),
        (b'{"text": ["a"]}', 422, "text"),
        (b'{"text": "Use uv.", "occurred_at": "never"}', 422, "occurred_at"),
        (b'{"original_diff": "a", "corrected_diff": "b"}', 422, "diff"),
        (b'{"text": "Use uv.", "project_id": "another"}', 422, "different projects"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause(
    api: Api, body: bytes, status: int, cause: str
) -> None:
    answer = api.post(PATH, content=body, headers=JSON)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_chunked_body_has_the_same_limit(api: Api) -> None:
    chunks = (b" " * 2**20 for _ in range(5))
    assert api.post(PATH, content=chunks, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    "query", [{"page": 0}, {"page": 10**30}, {"status": "odd"}, {"project_id": "a\0b"}]
)
def test_a_bad_query_is_refused(api: Api, query: dict[str, Any]) -> None:
    assert api.get(PATH, params=query).status_code == 422


@pytest.mark.parametrize("secret", ["ghp_" + "a1B2c3" * 6, "rwt_" + "0f" * 32])
def test_an_error_never_echoes_a_secret(api: Api, secret: str) -> None:
    for answer in (
        api.get(f"rules/{secret}"),
        api.get("rules", headers={"Authorization": f"Bearer {secret}"}),
        api.post(PATH, json={"pr_number": secret}),
        api.post("events", json=[{"id": secret, "type": secret}]),
    ):
        assert answer.is_client_error
        assert secret not in answer.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "pages.example"}, 403),
        ({"Host": "localhost.pages.example:80"}, 403),
        ({"Origin": "https://pages.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({}, 415),
    ],
)
def test_a_web_page_cannot_approve(api: Api, headers: dict[str, str], status: int) -> None:
    answer = api.post("feedback/proposals/ab/approve", content='{"digest": "0"}', headers=headers)
    assert answer.status_code == status


def test_a_web_page_cannot_read_the_metrics(api: Api) -> None:
    assert api.get("/metrics", headers={"Host": "pages.example"}).status_code == 403
