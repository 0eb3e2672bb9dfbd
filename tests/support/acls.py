"""The grants that the manual lists, on a broker that enforces them."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from kafka import KafkaAdminClient
from kafka.admin import (
    ACL,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourceType,
)

from rulewheel.kafka.broker import Broker
from tests.support.stacks import own_stack

_MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "events.md"
_QUOTED = re.compile(r"`([^`]+)`")


def documented_grants() -> list[tuple[str, str, str, bool]]:
    """Each is a principal, an operation, a resource, and whether that is a prefix of groups."""
    section = _MANUAL.read_text().partition("## Kafka ACLs")[2].partition("\n## ")[0]
    grants, principal = [], ""
    for who, operations, on in re.findall(
        r"^\|([^|]*)\| (`[^|]*)\|([^|]*)\|", section, re.MULTILINE
    ):
        principal = (_QUOTED.findall(who) or [principal])[0]
        for operation in _QUOTED.findall(operations):
            grants += [(principal, operation, name, "groups" in on) for name in _QUOTED.findall(on)]
    return grants


def grant_as_documented(broker: Broker) -> None:
    acls = []
    for principal, operation, name, of_groups in documented_grants():
        resource = ResourcePattern(ResourceType.TOPIC, f"{broker.namespace}.{name}")
        if of_groups:
            prefix = name.replace("rulewheel", broker.namespace)
            resource = ResourcePattern(ResourceType.GROUP, prefix, ACLResourcePatternType.PREFIXED)
        allowed = ACLOperation[re.sub(r"\B(?=[A-Z])", "_", operation).upper()]
        acls.append(ACL(f"User:{principal}", "*", allowed, ACLPermissionType.ALLOW, resource))
    with closing(KafkaAdminClient(**broker.client_options())) as admin:
        assert admin.create_acls(acls)["failed"] == []


class Accounts:
    """How each principal signs in."""

    def __init__(self, variables: dict[str, str]) -> None:
        prefix = "RULEWHEEL_TEST_KAFKA_SECURE_"
        self._shared = {
            "servers": variables[f"{prefix}SERVERS"],
            "security": "SASL_SSL",
            "password": variables[f"{prefix}PASSWORD"],
            "ca_file": variables[f"{prefix}CA"],
        }

    def settings(self, user: str) -> dict[str, Any]:
        return {f"kafka_{name}": value for name, value in self._shared.items()} | {
            "kafka_user": user
        }

    def broker(self, superuser: Broker, user: str) -> Broker:
        return replace(superuser, **self._shared, user=user)


@contextmanager
def guarded_broker() -> Iterator[Accounts]:
    """Meanwhile the tests' Kafka is this one, whose plain listener may do anything."""
    with pytest.MonkeyPatch.context() as patch:
        users = sorted({principal for principal, *_ in documented_grants()})
        patch.setenv("RULEWHEEL_STACK_KAFKA_USERS", ",".join(users))
        with own_stack("acls", ("kafka",)) as stack:
            lines = stack.run("env", "--for-tests", "kafka").splitlines()
            yield Accounts(dict(line.split("=", 1) for line in lines))
