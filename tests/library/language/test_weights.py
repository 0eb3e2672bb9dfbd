import json
from datetime import UTC, datetime

import pytest

from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.language.detector.prompt_event import correction_data
from rulewheel.language.detector.score import detect
from rulewheel_app.config.settings import load_settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.capture.signal_weights import signal_weights
from tests.support.samples import lines


class Prompted:
    """A project whose prompts are captured as a hook would capture them."""

    def __init__(self, cli):
        self.cli = cli.using(project="shop")
        flags = {"home": cli.home, "embedder": "none"}
        self.deployment = Deployment(load_settings(cli.folder, flags), print)

    def propose(self, prompt):
        data = CorrectionCaptured(**correction_data(detect(prompt)))
        self.deployment.append([Event(prompt, "shop", datetime.now(UTC), data)])
        self.deployment.settle("shop")
        return self.cli.only("proposals")["id"]

    def dismiss(self, prompt):
        self.cli.ok("proposals", "dismiss", self.propose(prompt))

    def weights(self):
        with self.deployment.store.reading("shop") as state:
            return signal_weights(state)

    def detect(self, prompt):
        return json.loads(self.cli.ok("detect", stdin=lines([{"text": prompt}])).stdout)


@pytest.fixture
def project(cli):
    prompted = Prompted(cli)
    yield prompted
    prompted.deployment.close()


def test_a_dismissal_weakens_the_signals_that_fired_and_an_approval_restores_them(project):
    probe = "use the other one instead"
    before = project.detect(probe)["score"]
    project.dismiss("use bun instead of npm")

    assert project.weights()["contrast"] == 0.95
    assert "undo" not in project.weights()
    assert project.detect(probe)["score"] < before

    project.cli.approve(project.propose("use uv instead of pip"))

    assert project.weights() == {}
    assert project.detect(probe)["score"] == before


def test_no_number_of_dismissals_silences_a_signal(project):
    for letter in "abcdefghijkl":
        project.dismiss(f"use `{letter}.new` instead of `{letter}.old`")

    assert min(project.weights().values()) == 0.5
    assert project.detect("use uv instead of pip")["correction"]
