"""The fitted model: a logistic regression on signals and on wording.

`benchmarks/detector/train.py` writes its two files.
"""

import json
import os
from functools import cache

from rulewheel.language.detector.signals import Signals, bucket_of
from rulewheel.record import Record

SIGNALS_FILE, WORDING_FILE = "signals.json", "wording.bin"


class Model(Record):
    """In log-odds above the threshold. `wording` has a signed byte a bucket, in units of `step`."""

    bias: float
    signals: dict[str, float]
    step: float
    wording: bytes

    def contributions(self, reading: Signals) -> dict[str, float]:
        buckets = memoryview(self.wording).cast("b")
        steps = sum(buckets[bucket] for bucket in set(map(bucket_of, reading.runs)))
        found = {name: self.signals[name] * value for name, value in reading.signals.items()}
        return found | {"wording": steps * self.step * reading.run_value}


@cache
def shipped_model() -> Model:
    return Model(**json.loads(_read(SIGNALS_FILE)), wording=_read(WORDING_FILE))


def _read(name: str) -> bytes:
    # Importing pathlib would cost a hook more than detection does.
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:  # noqa: PTH118, PTH120, PTH123
        return file.read()
