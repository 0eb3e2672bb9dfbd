"""For each language, which names a file must bind before it uses them.

C, C++, Ruby and the others are left out: there a header or a parent class may define any name.
"""

import builtins
import re
from typing import NamedTuple

from rulewheel.text.fixed_pattern import fixed


class Names(NamedTuple):
    """`needs_binding` is tried where a use start

    Without `reads_imports`, every word of an import counts as bound.
    """

    kinds: tuple[str, ...]
    needs_binding: re.Pattern[str]
    predeclared: frozenset[str]
    reads_imports: bool = False


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ANY = fixed("")
# A bare name may come from another file of the package. A receiver, as in `log.info`, rarely does.
_RECEIVER = fixed(r"[a-z_]\w*\??\.")
_PACKAGES = _words("java javax jakarta org com io net kotlin kotlinx scala android it this super")
_PYTHON = frozenset(dir(builtins)) - {"_"} | _words("__file__ __class__ __path__ WindowsError")
_JAVASCRIPT = _words(
    """AbortController AbortSignal AggregateError Array ArrayBuffer Atomics BigInt Blob Boolean
    Buffer CustomEvent DataView Date Element Error Event EventTarget File Float32Array Float64Array
    FormData Function HTMLElement Headers Infinity Int16Array Int32Array Int8Array Intl Iterator
    JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Request
    Response Set String Symbol SyntaxError TextDecoder TextEncoder TypeError URIError URL
    URLSearchParams Uint16Array Uint32Array Uint8Array WeakMap WeakRef WeakSet WebSocket Worker
    __dirname __filename arguments atob btoa clearImmediate clearInterval clearTimeout console
    crypto decodeURI decodeURIComponent document encodeURI encodeURIComponent eval exports fetch
    global globalThis history isFinite isNaN localStorage location module navigator parseFloat
    parseInt performance process queueMicrotask requestAnimationFrame require self sessionStorage
    setImmediate setInterval setTimeout structuredClone undefined window"""
)
_JAVA = _PACKAGES | _words(
    """Boolean Byte CharSequence Character Class Comparable Double Enum Error Exception Float
    IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer Iterable Long
    Math NullPointerException Number Object Runnable Runtime RuntimeException Short String
    StringBuffer StringBuilder System Thread Throwable UnsupportedOperationException Void"""
)
_RUST = _words(
    """AsRef Box Clone Copy Default Drop Eq Err Fn FnMut FnOnce From Into IntoIterator Iterator None
    Ok Option Ord PartialEq Result Self Send Sized Some String Sync ToOwned ToString TryFrom TryInto
    Vec assert assert_eq assert_ne cfg concat dbg debug_assert debug_assert_eq drop env eprint
    eprintln format format_args include_bytes include_str matches panic print println stringify todo
    unimplemented unreachable vec write writeln"""
)
_LUA = _words("_G coroutine debug io math os package self string table utf8 vim")
_PHP = _words("$this $GLOBALS $_COOKIE $_ENV $_FILES $_GET $_POST $_REQUEST $_SERVER $_SESSION")

LANGUAGES = {
    "csharp": Names(("identifier",), _RECEIVER, _words("value")),
    "dart": Names(("identifier",), _RECEIVER, _words("context widget")),
    "go": Names(("identifier", "package_identifier"), fixed(r"\w+\."), frozenset()),
    "java": Names(("identifier", "type_identifier"), fixed(r"\w+\.|[A-Z][a-z]"), _JAVA),
    "javascript": Names(
        ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"),
        _ANY,
        _JAVASCRIPT,
        reads_imports=True,
    ),
    "kotlin": Names(("simple_identifier",), _RECEIVER, _PACKAGES),
    "lua": Names(("identifier",), fixed(r"[a-z_]\w*[.:]"), _LUA),
    "php": Names(("variable_name",), _ANY, _PHP),
    "python": Names(("identifier",), _ANY, _PYTHON, reads_imports=True),
    # A path that starts in lower case may name any crate.
    "rust": Names(("identifier", "type_identifier"), fixed(r"(?![a-z_]\w*::)"), _RUST),
    "scala": Names(("identifier",), _RECEIVER, _PACKAGES),
}
