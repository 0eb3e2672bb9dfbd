from pathlib import Path

import pytest

from tests.system.real_agents.clients import Machine


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path)
