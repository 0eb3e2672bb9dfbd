"""Fitting the detector's model to labelled prompts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from rulewheel.language.detector.model import Model
from rulewheel.language.detector.score import THRESHOLD, detect
from rulewheel.language.detector.signals import BUCKETS, Signals, bucket_of, read
from rulewheel.language.detector.speech_acts import OBJECTING, OTHERWISE
from rulewheel.language.typed_text import typed_text
from rulewheel.language.words import sentences

WRITTEN = "written"

_SIGNALS = [*OBJECTING, *OTHERWISE, "over_ten_words", "under_four_words"]
_SIGNAL_SCALE = 0.3
_INVERSE_PENALTY = 5
# Thresholds this near in log-odds are judged together, since one alone is judged by luck.
_SMOOTHING = 0.3


@dataclass(frozen=True)
class Prompt:
    text: str
    correction: bool
    source: str
    after_edit: bool = False
    durable: bool = False

    @cached_property
    def reading(self) -> Signals:
        return read(sentences(typed_text(self.text) or ""))


def fit(prompts: Sequence[Prompt]) -> Model:
    """Its threshold is the best for each real source when that source is left out."""
    odds, truth = [], []
    for source in sorted({prompt.source for prompt in prompts} - {WRITTEN}):
        model = _regression([prompt for prompt in prompts if prompt.source != source])
        for prompt in (prompt for prompt in prompts if prompt.source == source):
            odds.append(_log_odds(model, prompt))
            truth.append(prompt.correction)
    model = _regression(prompts)
    threshold = _best_threshold(np.array(odds), np.array(truth))
    return Model(round(model.bias - threshold, 3), model.signals, model.step, model.wording)


def _log_odds(model: Model, prompt: Prompt) -> float:
    """As `detect` has them, with its context and its decisive signals."""
    # The middle of the range that rounds down to the score, and never quite certain.
    score = detect(prompt.text, after_edit=prompt.after_edit, model=model).score + 0.5
    return float(logit(score / 100.51) - logit(THRESHOLD / 100))


def _best_threshold(odds: np.ndarray, truth: np.ndarray) -> float:
    def smoothed_f1(threshold: float) -> float:
        found = 1 / (1 + np.exp((threshold - odds) / _SMOOTHING))
        return 2 * found[truth].sum() / (found.sum() + truth.sum())

    return float(max(np.arange(-2, 2, 0.05), key=smoothed_f1))


def _regression(prompts: Sequence[Prompt]) -> Model:
    fitted = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", intercept_scaling=10, random_state=0
    ).fit(_matrix(prompts), [prompt.correction for prompt in prompts])
    wording, signals = np.split(fitted.coef_[0], [BUCKETS])
    step = round(float(np.abs(wording).max()) / 126, 5)
    return Model(
        bias=float(fitted.intercept_[0]),
        signals={
            name: round(float(weight) * _SIGNAL_SCALE, 3)
            for name, weight in zip(_SIGNALS, signals, strict=True)
        },
        step=step,
        wording=np.round(wording / step).astype(np.int8).tobytes(),
    )


def _matrix(prompts: Sequence[Prompt]) -> csr_matrix:
    common = _common_runs(prompts)
    values, columns, starts = [], [], [0]
    for reading in (prompt.reading for prompt in prompts):
        row = dict.fromkeys(map(bucket_of, reading.runs & common), reading.run_value)
        for name, value in reading.signals.items():
            row[BUCKETS + _SIGNALS.index(name)] = value * _SIGNAL_SCALE
        columns += sorted(row)
        values += [row[column] for column in sorted(row)]
        starts.append(len(columns))
    return csr_matrix((values, columns, starts), shape=(len(prompts), BUCKETS + len(_SIGNALS)))


def _common_runs(prompts: Sequence[Prompt]) -> set[str]:
    """Words that only one repository's people used get no weight, so none can be recovered."""
    sources = defaultdict(set)
    for prompt in prompts:
        for run in prompt.reading.runs:
            sources[run].add(prompt.source)
    return {run for run, seen in sources.items() if WRITTEN in seen or len(seen) > 1}
