"""A delivery from GitHub: whether it is genuine, and the merge that it reports."""

import hmac
from urllib.parse import unquote_to_bytes

from pydantic import SecretStr

from rulewheel.domain.values import Value
from rulewheel.events.envelope import Event
from rulewheel.events.pull_requests import PullRequestMerged
from rulewheel_app.sources.github.api_shapes import Pull, parsed

SOURCE = "rulewheel/github"
_ID_LENGTH = 32


class _Delivery(Value):
    action: str
    pull_request: Pull


def is_signed(secret: SecretStr, body: bytes, signature: str) -> bool:
    expected = f"sha256={_keyed(secret.get_secret_value(), body)}"
    return hmac.compare_digest(expected.encode(), signature.encode())


def merge_id(secret: SecretStr, project: str, merge: PullRequestMerged, salt: str = "") -> str:
    """It takes the secret to make one, so no other producer can have the token spent.

    With a salt it is a new id for the same merge, by which that is read again.
    """
    # With a key of its own, since ids are published and must never serve as signatures.
    key = _keyed(secret.get_secret_value(), b"merge ids")
    named = f"{project}\n{merge.repository.lower()}\n{merge.number}\n{salt}"
    return _keyed(key, named.encode())[:_ID_LENGTH] + salt


def is_genuine(secret: SecretStr, project: str, merge: PullRequestMerged, id_: str) -> bool:
    return id_ == merge_id(secret, project, merge, id_[_ID_LENGTH:])


def merge_in(body: bytes, secret: SecretStr, project: str) -> Event[PullRequestMerged] | None:
    """Of a `pull_request` delivery, sent as JSON or as a form."""
    if body.startswith(b"payload="):
        body = unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))
    delivery = parsed(_Delivery, body)
    pull = delivery.pull_request
    if delivery.action != "closed" or pull.merged_at is None:
        return None
    data = PullRequestMerged(repository=pull.repository, number=pull.number)
    return Event(merge_id(secret, project, data), project, pull.merged_at, data, SOURCE)


def _keyed(key: str, message: bytes) -> str:
    return hmac.new(key.encode(), message, "sha256").hexdigest()
