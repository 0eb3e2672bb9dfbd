"""Tokens that their prefix gives away."""

import re
from collections.abc import Iterator

from rulewheel.text.fixed_pattern import fixed
from rulewheel.text.redaction.values import Span, is_generated

_AT_A_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%3D)|(?<=%20))"
# By the marks of which a text must hold one.
_TOKENS = {
    "sk- xai- pplx-": r"(?P<dashed>(?:sk|xai|pplx)-[\w-]{20,})",  # Anthropic's too
    "eyJ": r"(?P<jwt>eyJ[\w-]{8,}(?:\.[\w-]+){0,4})",
    "AIza ya29. GOCSPX- 1//0": (  # Google
        r"AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,} | 1//0[\w-]{30,}"
    ),
    "AKIA ASIA ABIA ACCA": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])",  # AWS
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_": r"gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{30,}",
    "glpat- glptt- gldt- glrt- glcbt- gloas- glsoat- glft- glimt- glagent-": (  # GitLab
        r"gl(?:pat|ptt|dt|rt|cbt|oas|soat|ft|imt|agent)-[\w-]{20,}(?:\.[\w-]+){0,2}"
    ),
    "xox xapp-": r"(?:xox[abceoprs]|xapp)-\d[\w-]{8,}",  # Slack
    "hooks.slack.com": r"""(?:(?<=hooks\.slack\.com/services/)|(?<=hooks\.slack\.com/triggers/)
        |(?<=hooks\.slack\.com/workflows/))[\w/+]{20,}""",
    "webhookb2": r"(?<=\.office\.com/webhookb2/)[\w@/-]{60,}",
    "discord.com": r"(?<=discord\.com/api/webhooks/)\d{8,24}/[\w-]{30,}",
    "k_live_ k_test_ k_prod_ whsec_": (  # Stripe
        r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,} | whsec_[A-Za-z0-9+/=]{20,}"
    ),
    "npm_ hf_ gsk_ r8_ ntn_ sbp_ lin_api_ dckr_pat_ _v1_ shp": (
        r"(?:npm|hf|gsk|r8|ntn|sbp|lin_api|dckr_pat|do[opr]_v1|shp(?:at|ss|ca|pa))_[A-Za-z0-9]{27,}"
    ),
    "rwt_": r"rwt_[0-9a-f]{64}",  # Rulewheel
    "pypi-Ag": r"pypi-Ag[\w-]{30,}",
    "SG.": r"SG\.[\w-]{20,24}\.[\w-]{30,}",  # SendGrid
    "hvs. hvb.": r"hv[sb]\.[A-Za-z0-9][\w-]{23,}",  # Vault
    "dapi": r"dapi[0-9a-f]{32,}",  # Databricks
    "sntry glsa_ glc_ ATATT3 PMAK- nvapi- tskey-": (
        r"(?:sntry[su]_|glsa_|glc_|ATATT3|PMAK-|nvapi-|tskey-)[\w=-]{30,}"
    ),
    "AGE-SECRET-KEY-1": r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    ":AA": r"\d{8,10}:AA[\w-]{30,}",  # Telegram
}
_BY_MARK = [(mark, form) for marks, form in _TOKENS.items() for mark in marks.split()]
# A digest, a name that ends in a git hash, or a file's name or address.
_NO_TOKEN = r"(?i)sha\d|md5|blake|h1|.*[_.-]g?[0-9a-f]{40}$|.*\.[a-z]{1,4}\d?(?:$|/)"
_DASHED_WORDS = r"(?:[a-z]{1,15}+\d?+(?:[-_]++|$)|(?!))++"


def provider_tokens(text: str) -> Iterator[Span]:
    forms = {form: None for mark, form in _BY_MARK if mark in text}
    for token in re.finditer(f"(?xa){_AT_A_START}(?:{'|'.join(forms)})", text) if forms else ():
        is_css_class = token.lastgroup == "dashed" and fixed(_DASHED_WORDS).fullmatch(token[0])
        is_plain_base64 = token.lastgroup == "jwt" and "." not in token[0]
        if not is_css_class and not is_plain_base64:
            yield token.span()


def random_words(text: str) -> Iterator[Span]:
    """Most vendors' tokens are a long random string, often after a short prefix."""
    if max(map(len, text.split()), default=0) < 24:
        return
    words = r"(?<![\w./\\+-])(?<!base64,)(?<!h1:)[A-Za-z0-9][\w.+/~-]{23,}+={0,3}"
    for word in fixed(words, re.ASCII).finditer(text):
        start = word[0][:512]
        is_prefixed = fixed(r"[A-Za-z]\w{0,11}[_.-](?=[\w.+-]{27})").match(start)
        runs = filter(is_generated, fixed(r"[A-Za-z0-9]{16,}").findall(start))
        # Unprefixed, one in a single case is more often a digest or an id.
        wanted = r"\d[A-Za-z]+\d" if is_prefixed else r"^(?=.*[a-z][A-Z])(?=.*\d[A-Za-z]+\d)"
        if any(re.search(wanted, run) for run in runs) and not fixed(_NO_TOKEN).match(start):
            is_pem = len(start) in (64, 76) and text.startswith(("\n", "\r"), word.end())
            yield from [word.span()] * (not is_pem)
