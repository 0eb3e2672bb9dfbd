"""What was there before `init`, so that `uninstall` leaves exactly that.

It holds names and white space, and no copy: a settings file may hold a secret.
"""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from rulewheel.ids import content_id
from rulewheel_app.local.private_files import write_bytes


class Before(BaseModel):
    """`existed` names the file and the folders above it that were there."""

    existed: frozenset[str] = frozenset()
    outline: dict[str, str] = {}


class InstallReceipt(BaseModel):
    files: dict[str, Before] = {}
    adopted: bool = False


class Receipts:
    """Those of one checkout."""

    def __init__(self, home: Path, top: Path) -> None:
        self._file = home / "installs" / f"{content_id(ascii(str(top.resolve())))}.json"

    def read(self) -> InstallReceipt:
        """Without one, as for a teammate, whatever is left empty is taken to be ours."""
        try:
            return InstallReceipt.model_validate_json(self._file.read_bytes())
        except (OSError, ValidationError):
            return InstallReceipt()

    def write(self, receipt: InstallReceipt) -> None:
        if receipt == InstallReceipt():
            self._file.unlink(missing_ok=True)
            return
        write_bytes(str(self._file), receipt.model_dump_json().encode())
