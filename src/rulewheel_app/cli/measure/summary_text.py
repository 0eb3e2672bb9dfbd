"""The summary, for a terminal."""

import shutil
import textwrap

from rulewheel_app.services.reports.summary.lines import Summary
from rulewheel_app.terminal import inert

_NARROWEST, _WIDEST = 40, 100


def print_summary(summary: Summary) -> None:
    width = max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))

    def wrapped(text: str, first: str = "", later: str = "") -> None:
        wrapper = textwrap.TextWrapper(
            width, first, later, break_on_hyphens=False, break_long_words=False
        )
        print(wrapper.fill(inert(text)))

    print(inert(f"Report on {summary.project}, {summary.at:%Y-%m-%d}"))
    wrapped(summary.headline)
    for section in summary.sections:
        print(f"\n{section.title}")
        for line in section.lines:
            parts = [*(f"{rule.short_id}  {rule.statement}" for rule in line.rules), line.text]
            for number, part in enumerate(parts):
                wrapped(part, "    " if number else "  - ", "    ")
            if line.command:
                print(f"    $ {inert(line.command)}")
