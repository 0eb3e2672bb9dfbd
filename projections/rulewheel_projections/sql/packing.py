"""An event that holds only passes says the same thing for each rule, so it is stored deflated."""

import re
import zlib

from rulewheel.events.envelope import Payload
from rulewheel.events.verdicts import VerdictsRecorded

# What every such event says. Stored rows need exactly these bytes: never change them.
_COMMON = (
    b'{"specversion":"1.0","id":"","source":"rulewheel/hook","type":"rulewheel.verdicts.recorded",'
    b'"time":"2027-01-01T00:00:00.000000Z","project":"","dataversion":1,"data":{"verdicts":[{'
    b'"evaluation_id":"","rule_id":0,"repo":null,"findings":[],"shown_to":"nobody",'
    b'"conversation":null,"agent":"claude","model":"","team":""},{"evaluation_id":"'
)
# Rules' ids are random, so they follow the deflated text as plain bytes.
_RULE_ID, _ID_BYTES, _GAP = re.compile('"rule_id":"([0-9a-f]{16})"'), 8, '"rule_id":0'


def stored_form(data: Payload, body: str) -> tuple[str, bytes | None]:
    """The journal's `body` and `packed`."""
    if not isinstance(data, VerdictsRecorded) or any(one.findings for one in data.verdicts):
        return body, None
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=_COMMON)
    deflated = packer.compress(_RULE_ID.sub(_GAP, body).encode()) + packer.flush()
    return "", deflated + bytes.fromhex("".join(_RULE_ID.findall(body)))


def unpacked(body: str, packed: bytes | None) -> str:
    """Damage gives a text that fails its seal."""
    if body or packed is None:
        return body
    unpacker = zlib.decompressobj(wbits=-zlib.MAX_WBITS, zdict=_COMMON)
    try:
        first, *rest = unpacker.decompress(packed).decode(errors="replace").split(_GAP)
    except zlib.error:
        return ""
    ids = unpacker.unused_data.hex(" ", _ID_BYTES).split()
    return first + "".join(f'"rule_id":"{id_}"{text}' for id_, text in zip(ids, rest, strict=False))
