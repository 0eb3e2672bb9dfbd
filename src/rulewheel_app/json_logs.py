"""Structured logs for the long-running commands: one JSON object to a line, on stderr."""

import logging
import sys

import structlog
from structlog.typing import EventDict

from rulewheel.text.redaction import redact_record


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
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def _without_secrets(_: object, __: str, fields: EventDict) -> EventDict:
    """A failure's message may quote whatever was being handled."""
    return {name: redact_record(v) if isinstance(v, str) else v for name, v in fields.items()}
