"""Requests to the API and the console that decide something."""

import os

from rulewheel.text.fixed_pattern import fixed

# Other programs have routes too, so away from Rulewheel's address only its own shapes count.
_DECIDES = fixed(
    r"(?:://|:\d|\$)\S{0,200}?(/(?:(?:proposals|rules|findings|dead-letters)/[^\s/'\"]+/(?:approve|dismiss|edit|promote"
    r"|demote|retire|restore|pause|resume|judge|findings|discard|retry|link|unlink)"
    r"|api/v1/(?:forget|rules/graduate|meta/run|calls/\w+)|feedback/take-back))\b"
)
_OWN_SHAPE = r"/api/v1/(?:feedback|events)\b|(?:localhost|127\.0\.0\.1|\]):837[78]\b"
_HARMLESS = fixed(r"/api/v1/(?:evaluate|feedback/corrections(?!/\S)|findings/\S+/challenge)\b")
_SENDS = fixed(
    r"(?i:\b(?:post|put|patch|delete)\b)|\s(?:-[a-zA-Z]*[dFT]|-X|--(?:data|json|form|upload|post))"
    r"|\?token="
)


def request_in(text: str) -> str | None:
    """`text` is a command that may send one."""
    if route := _DECIDES.search(text):
        return f"call Rulewheel's `{route[1]}`"
    server = os.environ.get("RULEWHEEL_SERVER_URL") or "\0"
    is_own = fixed(_OWN_SHAPE).search(text) or server in text or "RULEWHEEL_SERVER_" in text
    only_harmless = 0 < len(_HARMLESS.findall(text)) == text.count("/api/v1/")
    if is_own and _SENDS.search(text) and not only_harmless:
        return "send a request to Rulewheel's server"
    return None
