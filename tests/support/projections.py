"""For tests that drive a server's projection without a worker."""

from rulewheel_projections.projection import Projection


def prepared(projection: Projection) -> bool:
    """Prepare it. Returns whether it found the server empty."""
    calls: list[bool] = []
    projection.prepare(lambda: calls.append(True))
    return bool(calls)
