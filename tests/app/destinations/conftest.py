from pathlib import Path

import pytest

from tests.app.destinations.team import Checkout


@pytest.fixture
def mine(tmp_path: Path) -> Checkout:
    return Checkout.new(tmp_path / "mine")
