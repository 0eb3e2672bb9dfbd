import pytest

from tests.app.http.api import Api
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.samples import Row, preference, remark, timeout, utcnow, utcnows

PATH = "feedback/corrections"
DIFFS = {
    "original_diff": "+stamp = datetime.utcnow()\n",
    "corrected_diff": "+stamp = datetime.now(UTC)\n",
    "file_paths": ["app/clock.py"],
    "repository": "shop",
}


@pytest.mark.parametrize("row", [DIFFS, utcnow(0), preference(), remark(0)])
def test_each_form_of_correction_is_answered_with_its_analysis(api: Api, row: Row) -> None:
    answer = api.post(PATH, json=row)
    assert answer.status_code == 201
    assert answer.json()["analysis_type"] == "new_rule"
    assert {"matched_rule_ids", "confidence", "created_at"} < answer.json().keys()
    assert [item["id"] for item in api.read(PATH)["items"]] == [answer.json()["id"]]


def test_the_third_correction_is_answered_with_the_drafted_statement(api: Api) -> None:
    first, _, third = (api.post(PATH, json=row).json() for row in utcnows())
    assert (first["status"], first["candidate_statement"]) == ("pending", None)
    assert third["status"] == "proposed"
    assert "utcnow" in third["candidate_statement"]
    assert third["confidence"] > 0.8


def test_a_retry_counts_once_and_another_pull_request_counts_again(api: Api) -> None:
    codes = [api.post(PATH, json=DIFFS | {"pr_number": n}).status_code for n in (1, 1, 2)]
    assert codes == [201, 200, 201]
    assert api.read(PATH)["total"] == 2


def test_an_idempotency_key_is_the_id_and_fits_one_correction_only(api: Api) -> None:
    key = {"Idempotency-Key": "turn-7"}
    assert api.post(PATH, json=DIFFS, headers=key).json()["id"] == "turn-7"
    assert api.post(PATH, json={"text": "Something else."}, headers=key).status_code == 409


def test_corrections_are_paged_filtered_and_counted(api: Api) -> None:
    api.learn()
    api.post(PATH, json=timeout(5))
    page = api.read(PATH, status="approved", page=2, page_size=2)
    assert [item["id"] for item in page.pop("items")] == ["utcnow-0"]
    assert page == {"total": 3, "page": 2, "page_size": 2}
    assert api.read("feedback/stats") == {
        "total_corrections": 4,
        "by_type": {"new_rule": 4},
        "by_status": {"approved": 3, "pending": 1},
        "rules_created": 1,
        "top_violated_rules": [],
    }


def test_a_secret_is_redacted_before_it_is_stored(api: Api, cli: Cli) -> None:
    secret = "ghp_" + "a1B2c3" * 6
    api.post(PATH, json={"text": f"Never push with {secret} again."}).raise_for_status()
    assert secret not in cli.ok("export").stdout


def test_the_server_drains_what_a_command_left_waiting(api: Api, cli: Cli) -> None:
    cli.ingest(utcnows(), "--no-wait")
    eventually(lambda: api.read("feedback/proposals")["total"] == 1)
