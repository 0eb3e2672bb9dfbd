from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.system.real_agents.clients import Machine


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path)


@pytest.fixture
def cli(machine: Machine) -> Cli:
    return machine.cli
