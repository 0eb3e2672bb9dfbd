"""What a reader is told, besides its tasks."""

from importlib.resources import files
from typing import Any

from rulewheel.learning.reading.answers import Answer


def instructions() -> str:
    return files(__package__).joinpath("instructions.md").read_text(encoding="utf-8")


def answer_schema() -> dict[str, Any]:
    return Answer.model_json_schema()
