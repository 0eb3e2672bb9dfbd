"""The machine's certificate authorities in a form that Java reads.

A JDK trusts only its own list, so its downloads fail behind a proxy that signs certificates.
"""

import base64
import hashlib
import re
import ssl
import struct
from contextlib import suppress
from pathlib import Path

# It guards nothing: the store holds only public certificates.
PASSWORD = "changeit"
CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----(.+?)-----END CERTIFICATE-----", re.DOTALL)


def machine_authorities() -> list[bytes]:
    """What OpenSSL trusts here, in DER. SSL_CERT_FILE and SSL_CERT_DIR apply."""
    paths = ssl.get_default_verify_paths()
    files = [Path(paths.cafile)] if paths.cafile else []
    if paths.capath:
        # OpenSSL reads only the names that are hashes.
        files += Path(paths.capath).glob("????????.[0-9]")
    found: set[bytes] = set()
    for file in files:
        with suppress(OSError):
            found.update(map(base64.b64decode, CERTIFICATE.findall(file.read_bytes())))
    return sorted(found)


def encode(certificates: list[bytes]) -> bytes:
    """A JKS file. keytool would need a run of its own for each of some 150 certificates."""
    magic, version, trusted_entry, created = 0xFEEDFEED, 2, 2, 0
    store = struct.pack(">III", magic, version, len(certificates))
    for number, certificate in enumerate(certificates):
        store += struct.pack(">I", trusted_entry) + _text(str(number)) + struct.pack(">Q", created)
        store += _text("X.509") + struct.pack(">I", len(certificate)) + certificate
    # The format prescribes both the hash and the phrase.
    salted = PASSWORD.encode("utf-16-be") + b"Mighty Aphrodite" + store
    return store + hashlib.sha1(salted, usedforsecurity=False).digest()


def _text(text: str) -> bytes:
    return struct.pack(">H", len(text)) + text.encode("ascii")
