"""The detector's weights."""

from fastapi import APIRouter

from rulewheel.domain.values import Value
from rulewheel_app.http.callers import AnyRole
from rulewheel_app.services.capture.signal_weights import signal_weights

router = APIRouter(tags=["corrections"])


class SignalWeights(Value):
    weights: dict[str, float]


@router.get("/signal-weights")
def get_signal_weights(caller: AnyRole) -> SignalWeights:
    """The signals that dismissals have weakened. Every other has the weight 1."""
    with caller.workspace().reading() as state:
        return SignalWeights(weights=signal_weights(state))
