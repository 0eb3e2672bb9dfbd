import uuid

import pytest

from tests.support.cluster import cluster


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def project():
    return f"project-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def cli(team, project):
    return team.cli.using(project=project)
