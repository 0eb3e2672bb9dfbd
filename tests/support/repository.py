"""A real git repository for a test, untouched by the user's git configuration."""

import os
import subprocess
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

PERSON = "Maintainer <maintainer@example.com>"
AGENT_TRAILER = "Co-Authored-By: Claude <noreply@anthropic.com>"
FIRST_COMMIT_AT = datetime(2025, 1, 1, 12, tzinfo=UTC)

# None deletes the file.
Files = Mapping[str, str | bytes | None]


class Repository:
    """Each commit is an hour after the last, so ids are the same in every run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._clock = FIRST_COMMIT_AT
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *args: str) -> str:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")} | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "XDG_CONFIG_HOME": str(self.path / ".git" / "no-configuration"),
            "GIT_AUTHOR_DATE": self._clock.isoformat(),
            "GIT_COMMITTER_DATE": self._clock.isoformat(),
        }
        identity = ("-c", "user.name=Maintainer", "-c", "user.email=maintainer@example.com")
        done = subprocess.run(
            ["git", *identity, "-c", "maintenance.auto=false", *args],
            cwd=self.path,
            env=environment,
            capture_output=True,
        )
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return done.stdout.decode().strip()

    def write(self, files: Files) -> None:
        write_files(self.path, files)

    def stage(self, files: Files) -> None:
        self.write(files)
        if files:
            self.git("--literal-pathspecs", "add", "--force", "--", *files)

    def commit(
        self,
        files: Files,
        message: str = "Change files",
        *,
        author: str = PERSON,
        at: datetime | None = None,
    ) -> str:
        """Commit these files and whatever is already staged. Return the commit's id."""
        self.stage(files)
        date = (at or self._clock).isoformat()
        self.git("commit", "--allow-empty", "-m", message, f"--author={author}", f"--date={date}")
        self._clock += timedelta(hours=1)
        return self.git("rev-parse", "HEAD")

    def commit_as_agent(
        self, files: Files, subject: str = "Write code", *, at: datetime | None = None
    ) -> str:
        return self.commit(files, f"{subject}\n\n{AGENT_TRAILER}", at=at)


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        file = folder / name
        if content is None:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
