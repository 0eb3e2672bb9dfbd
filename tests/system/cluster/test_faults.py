from tests.support.fault_plan import Fault
from tests.support.faults import fault_run
from tests.support.stack import variable

FAULTS = [
    Fault("cut", "kafka"),
    Fault("pause", "worker", 1),
    Fault("cut", "postgres"),
    Fault("pause", "kafka", 1),
    Fault("cut", "elasticsearch"),
    Fault("pause", "postgres", 1),
    Fault("cut", "neo4j"),
    Fault("kill", "kafka"),
    Fault("kill", "worker"),
    Fault("kill", "postgres"),
]


def test_nothing_is_lost_or_doubled_while_workers_and_servers_are_killed_frozen_and_cut(tmp_path):
    variable("KAFKA_SERVERS")  # it runs a stack of its own, but only where the usual one runs

    outcome = fault_run(tmp_path, 2000, FAULTS)

    assert outcome.problems == []
    assert all(outcome.sent[f"{fault.kind}s of {fault.target}"] == 1 for fault in FAULTS)
