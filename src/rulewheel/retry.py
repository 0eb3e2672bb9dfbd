"""Trying again while a server is out."""

from collections.abc import Callable

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from rulewheel.errors import OutageError

# Waits before the next try, given how many have failed. It raises to give up.
AfterOutage = Callable[[OutageError, int], None]


def through_outages(wait: AfterOutage, tries: int | None = None) -> Retrying:
    """Call the result with an action and its arguments. Without `tries`, it never stops."""

    def before_next(state: RetryCallState) -> None:
        if state.outcome and isinstance(error := state.outcome.exception(), OutageError):
            wait(error, state.attempt_number)

    outages = retry_if_exception_type(OutageError)
    retrying = Retrying(retry=outages, before_sleep=before_next, reraise=True)
    return retrying.copy(stop=stop_after_attempt(tries)) if tries else retrying
