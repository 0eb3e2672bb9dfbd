"""The entries of `corrections.md` and of custom destinations."""

from collections.abc import Sequence

from rulewheel.checks.managed_block import MARKER
from rulewheel_app.config.destination_settings import PREVIEW_CHARS, VARIABLE, CustomDestination
from rulewheel_app.destinations.blocks import capped
from rulewheel_app.destinations.bundle import BundledPrompt, BundledRule
from rulewheel_app.destinations.markdown import cell, marker, section, slug_of

_CORRECTIONS_BYTES = 64 * 1024


def corrections_body(rules: Sequence[BundledRule]) -> str | None:
    entries = [section(rule, 2) for rule in rules]
    return capped("# Corrections", entries, "\n\n", _CORRECTIONS_BYTES) if rules else None


def custom_entry(rule: BundledRule, destination: CustomDestination) -> str:
    """One pass of plain substitution: a value is never read as a template."""
    if not destination.template.strip():
        return section(rule, 2)
    prompt = rule.prompt or BundledPrompt(preview=rule.statement[:PREVIEW_CHARS])
    values = {
        "date": "" if rule.is_undated else f"{rule.approved_at:%Y-%m-%d}",
        "slug": slug_of(rule.statement),
        "score": "" if prompt.score is None else str(prompt.score),
        "signals_csv": ",".join(prompt.signals),
        "prompt_preview": prompt.preview,
        "destination_name": destination.name,
    }
    text = VARIABLE.sub(lambda found: cell(values[found[1]]), destination.template)
    return f"{marker(rule)}\n{MARKER.sub('', text).strip()}"
