"""Tokens that their prefix gives away."""

import re
from collections.abc import Iterator

from rulewheel.text.redaction.values import Span, is_generated

_PROVIDER_TOKEN = r"""(?xa)(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%3D)|(?<=%20))(?:
      (?P<dashed>(?:sk|xai|pplx)-[\w-]{20,})                # OpenAI, Anthropic, xAI, Perplexity
    | (?P<jwt>eyJ[\w-]{8,}(?:\.[\w-]+){0,4})
    | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,} | 1//0[\w-]{30,}       # Google
    | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])                            # AWS
    | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{30,}
    | gl(?:pat|ptt|dt|rt|cbt|oas|soat|ft|imt|agent)-[\w-]{20,}(?:\.[\w-]+){0,2}     # GitLab
    | (?:xox[abceoprs]|xapp)-\d[\w-]{8,}                                            # Slack
    | (?:(?<=hooks\.slack\.com/services/)|(?<=hooks\.slack\.com/triggers/)
         |(?<=hooks\.slack\.com/workflows/))[\w/+]{20,}
    | (?<=\.office\.com/webhookb2/)[\w@/-]{60,}
    | (?<=discord\.com/api/webhooks/)\d{8,24}/[\w-]{30,}
    | [sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,} | whsec_[A-Za-z0-9+/=]{20,}         # Stripe
    | (?:npm|hf|gsk|r8|ntn|sbp|lin_api|dckr_pat|do[opr]_v1|shp(?:at|ss|ca|pa))_[A-Za-z0-9]{27,}
    | rwt_[0-9a-f]{64}                                                              # Rulewheel
    | pypi-Ag[\w-]{30,}
    | SG\.[\w-]{20,24}\.[\w-]{30,}                                                  # SendGrid
    | hv[sb]\.[A-Za-z0-9][\w-]{23,}                                                 # Vault
    | dapi[0-9a-f]{32,}                                                             # Databricks
    | (?:sntry[su]_|glsa_|glc_|ATATT3|PMAK-|nvapi-|tskey-)[\w=-]{30,}
    | AGE-SECRET-KEY-1[A-Z0-9]{50,}
    | \d{8,10}:AA[\w-]{30,}                                                         # Telegram
    )"""
# A digest, a name that ends in a git hash, or a file's name or address.
_NO_TOKEN = r"(?i)sha\d|md5|blake|h1|.*[_.-]g?[0-9a-f]{40}$|.*\.[a-z]{1,4}\d?(?:$|/)"
_LONG_WORD = r"(?<![\w./+-])[\w./+-]{14}"
_DASHED_WORDS = r"(?:[a-z]{1,15}+\d?+(?:[-_]++|$))++"


def provider_tokens(text: str) -> Iterator[Span]:
    if not re.search(_LONG_WORD, text):
        return
    for token in re.finditer(_PROVIDER_TOKEN, text):
        is_css_class = token["dashed"] and re.fullmatch(_DASHED_WORDS, token[0])
        is_plain_base64 = token["jwt"] and "." not in token[0]
        if not is_css_class and not is_plain_base64:
            yield token.span()


def random_words(text: str) -> Iterator[Span]:
    """Most vendors' tokens are a long random string, often after a short prefix."""
    words = r"(?<![\w./\\+-])(?<!base64,)(?<!h1:)[A-Za-z0-9][\w.+/~-]{23,}+={0,3}"
    for word in re.finditer(words, text, re.ASCII):
        start = word[0][:512]
        is_prefixed = re.match(r"[A-Za-z]\w{0,11}[_.-](?=[\w.+-]{27})", start)
        runs = filter(is_generated, re.findall(r"[A-Za-z0-9]{16,}", start))
        # Unprefixed, one in a single case is more often a digest or an id.
        wanted = r"\d[A-Za-z]+\d" if is_prefixed else r"^(?=.*[a-z][A-Z])(?=.*\d[A-Za-z]+\d)"
        if any(re.search(wanted, run) for run in runs) and not re.match(_NO_TOKEN, start):
            is_pem = len(start) in (64, 76) and text.startswith(("\n", "\r"), word.end())
            yield from [word.span()] * (not is_pem)
