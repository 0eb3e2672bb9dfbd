"""Which home holds the hook's files, for a command that has read the settings."""

from contextlib import suppress
from pathlib import Path

from rulewheel.errors import WrongCallError
from rulewheel_app.config.settings import written_settings
from rulewheel_app.local.place import machine_home


def hook_home(home: Path, folder: Path) -> str:
    """A home that rulewheel.yaml names moves the journal, but the hook never learns of it."""
    with suppress(WrongCallError):
        written = written_settings(folder).get("home")
        if isinstance(written, str | Path) and Path(written).expanduser().absolute() == home:
            return machine_home()
    return str(home)
