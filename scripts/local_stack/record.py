"""What the stack remembers of a server between commands."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from local_stack.errors import StackError
from local_stack.process import Process


@dataclass(frozen=True)
class Record:
    password: str
    ports: tuple[int, ...] = ()
    process: Process | None = None

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.is_alive()

    def save(self, path: Path) -> None:
        unfinished = path.with_suffix(".new")
        unfinished.touch(mode=0o600)
        unfinished.write_text(json.dumps(asdict(self)))
        unfinished.replace(path)


def load(path: Path) -> Record | None:
    try:
        saved = json.loads(path.read_text())
        process = Process(**saved["process"]) if saved["process"] else None
        return Record(saved["password"], tuple(saved["ports"]), process)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise StackError(f"{path} is damaged; stop the server and delete its folder") from error
