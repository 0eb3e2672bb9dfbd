"""The detector's weights."""

from fastapi import APIRouter

from rulewheel.domain.values import Value
from rulewheel_app.http.callers import AnyRole
from rulewheel_app.services.capture.signal_weights import weights_of

router = APIRouter(tags=["corrections"])


class SignalWeights(Value):
    weights: dict[str, float]


@router.get("/signal-weights")
def get_signal_weights(caller: AnyRole) -> SignalWeights:
    """The signals that dismissals have weakened. Every other has the weight 1."""
    return SignalWeights(weights=weights_of(caller.workspace()))
