from tests.app.http.api import bearer, event, in_thread
from tests.support.cluster import eventually


def test_a_hooks_token_reads_the_weights_that_dismissals_lowered(alone):
    content = {"form": "text", "text": "use uv, not pip"}
    with in_thread(alone.home) as api:
        said = event("said", content=content, signals=["contrast", "new_task"])
        api.post("events", json=[said]).raise_for_status()
        (proposal,) = eventually(lambda: api.read("feedback/proposals")["items"])
        api.post(f"feedback/proposals/{proposal['id']}/dismiss", json={}).raise_for_status()

        answer = api.get("signal-weights", headers=bearer(alone, "hook", "producer"))

    assert answer.json() == {"weights": {"contrast": 0.95}}
