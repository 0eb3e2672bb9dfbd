from tests.support.faults import fault_run
from tests.support.stack import variable


def test_nothing_is_lost_or_doubled_while_workers_are_killed_and_servers_restart(tmp_path):
    variable("KAFKA_SERVERS")  # it runs a stack of its own, but only where the usual one runs

    outcome = fault_run(tmp_path, size=4000, kills=2, restarted=("postgres", "kafka"))

    assert outcome.problems == []
    assert outcome.sent["kills"] == 2
