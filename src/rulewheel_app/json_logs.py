"""Structured logs for the long-running commands: one JSON object to a line, on stderr."""

import logging
import sys

import structlog
from structlog.typing import EventDict

from rulewheel.text.redaction import redact_record

_TALKATIVE = ("aiokafka", "kafka", "faust", "mode", "elastic", "opensearch")
_SECONDS_BETWEEN_REPEATS = 60


def log_as_json() -> None:
    common: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.format_exc_info,
        _without_secrets,
    ]
    as_json = structlog.processors.JSONRenderer(default=str)
    structlog.configure([*common, as_json], logger_factory=structlog.WriteLoggerFactory(sys.stderr))
    # The libraries' own warnings take the same form.
    handler = logging.StreamHandler()
    chain = [structlog.stdlib.add_logger_name, *common]
    steps: list[structlog.typing.Processor] = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        as_json,
    ]
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processors=steps, foreign_pre_chain=chain)
    )
    handler.addFilter(_NoRepeats())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


class _NoRepeats(logging.Filter):
    """In an outage, a library says the same thing at every try."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith(_TALKATIVE):
            return True
        place = record.pathname, record.lineno
        if is_news := abs(record.created - self._said.get(place, 0)) > _SECONDS_BETWEEN_REPEATS:
            self._said[place] = record.created
        return is_news


def _without_secrets(_: object, __: str, fields: EventDict) -> EventDict:
    """A failure's message may quote whatever was being handled."""
    return {name: redact_record(v) if isinstance(v, str) else v for name, v in fields.items()}
