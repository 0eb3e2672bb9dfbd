"""Failures that a person can act on. Their messages are shown as they are."""


class RulewheelError(Exception):
    """Rulewheel could not do what was asked, or refused to."""


class BadInputError(RulewheelError):
    """A file, row, event or check cannot be used. Trying again will not help."""


class WrongCallError(RulewheelError):
    """The arguments or settings make no sense."""


class NotFoundError(RulewheelError):
    """An id or a text names nothing that is stored."""


class StaleError(RulewheelError):
    """What a person would change has changed since they saw it."""


class OutageError(RulewheelError):
    """A store or a server cannot be used just now. The work is tried again, never set aside."""


class ModelUnavailableError(RulewheelError):
    """A model is absent, too slow, or gave no usable answer."""


def cause_of(error: Exception) -> str:
    """For the record. One that nobody foresaw keeps its type's name."""
    foreseen = isinstance(error, RulewheelError)
    return str(error) if foreseen else f"{type(error).__name__}: {error}"[:400]
