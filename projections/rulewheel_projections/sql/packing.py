"""An event that holds only passes says the same thing for each rule, so it is stored deflated."""

import zlib

from rulewheel.events.envelope import Payload
from rulewheel.events.verdicts import VerdictsRecorded

# What every such event says. Stored rows need exactly these bytes: never change them.
_COMMON = (
    b'{"specversion":"1.0","id":"","source":"rulewheel/hook","type":"rulewheel.verdicts.recorded",'
    b'"time":"2027-01-01T00:00:00.000000Z","project":"","dataversion":1,"data":{"verdicts":[{'
    b'"evaluation_id":"","rule_id":"","repo":null,"findings":[],"shown_to":"nobody",'
    b'"conversation":null,"agent":"claude","model":"","team":""},{"evaluation_id":"'
)


def stored_form(data: Payload, body: str) -> tuple[str, bytes | None]:
    """The journal's `body` and `packed`."""
    if not isinstance(data, VerdictsRecorded) or any(one.findings for one in data.verdicts):
        return body, None
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=_COMMON)
    return "", packer.compress(body.encode()) + packer.flush()


def unpacked(body: str, packed: bytes | None) -> str:
    """Damage gives a text that fails its seal."""
    if body or packed is None:
        return body
    try:
        data = zlib.decompressobj(wbits=-zlib.MAX_WBITS, zdict=_COMMON).decompress(packed)
    except zlib.error:
        return ""
    return data.decode(errors="replace")
