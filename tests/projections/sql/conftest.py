from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.pipeline import Pipeline, pipelines


@pytest.fixture(params=["sqlite", "postgres"])
def pipeline(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[Pipeline]:
    with pipelines(tmp_path, on_postgres=request.param == "postgres") as open_one:
        yield open_one()
