"""Starts and stops one server of this checkout's stack."""

import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import replace

from local_stack import account, places, ports
from local_stack.errors import StackError
from local_stack.process import Process
from local_stack.progress import say
from local_stack.record import Record, load
from local_stack.server import Server, Site

START_ATTEMPTS = 3
START_SECONDS = 180


class Service:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._folder = places.instance() / server.name
        # Beside the server's own folder, not in it: root signals the id that it reads here.
        self._record = self._folder / "record.json"
        self._files = self._folder / "files"
        self._log = self._folder / "log"

    def up(self) -> None:
        with places.locked(self._folder):
            record = load(self._record) or Record(password=secrets.token_hex(16))
            if record.is_running and self._becomes_ready(record):
                return
            # A port can be taken in between, and a killed server's children take a moment to go.
            for attempt in range(START_ATTEMPTS):
                time.sleep(attempt)
                record = self._start(record)
                if self._becomes_ready(record):
                    say(f"Started {self._server.name}")
                    return
            raise StackError(f"{self._server.name} exited. {self._end_of_log()}")

    def down(self, *, purge: bool) -> None:
        with places.locked(self._folder):
            record = load(self._record)
            if record and record.process and record.is_running:
                record.process.stop(self._server.stop_signal)
                replace(record, process=None).save(self._record)
                say(f"Stopped {self._server.name}")
            if purge and self._folder.exists():
                shutil.rmtree(self._folder)

    def is_running(self) -> bool:
        record = load(self._record)
        return record is not None and record.is_running

    def status(self) -> str:
        record = load(self._record)
        if not (record and record.process and record.is_running):
            return f"{self._server.name} down"
        ports = ",".join(map(str, record.ports))
        return f"{self._server.name} up pid={record.process.id} port={ports} log={self._log}"

    def variables(self) -> dict[str, str]:
        record = load(self._record)
        if not (record and record.is_running):
            name = self._server.name
            raise StackError(f"{name} is down; run scripts/stack up {name}")
        return self._server.variables(self._site(record))

    def _start(self, record: Record) -> Record:
        account.make_folder(self._files)
        if record.process:
            # It was killed, and its children may still be listening.
            ports.await_release(record.ports)
        with places.locked(places.stacks()):
            chosen = ports.choose(self._server.port_count, record.ports, _recorded_ports())
            record = Record(record.password, chosen)
            record.save(self._record)
        command = self._server.prepare(self._site(record))
        record = replace(record, process=Process.of(account.spawn(command, self._files, self._log)))
        record.save(self._record)
        return record

    def _becomes_ready(self, record: Record) -> bool:
        """False if the process ends first."""
        deadline = time.monotonic() + START_SECONDS
        while record.is_running:
            try:
                self._server.probe(self._site(record))
            except StackError as error:
                if time.monotonic() > deadline:
                    raise StackError(f"{error}\n{self._end_of_log()}") from error
                time.sleep(0.2)
            else:
                return True
        return False

    def _site(self, record: Record) -> Site:
        return Site(self._files, record.ports, record.password)

    def _end_of_log(self) -> str:
        lines = self._log.read_text(errors="replace").splitlines()
        return "\n".join([f"The end of {self._log}:", *lines[-15:]])


def _recorded_ports() -> set[int]:
    """The ports of every stack's servers, including those that are starting or down."""
    recorded: set[int] = set()
    for path in places.stacks().glob("*/*/record.json"):
        # A damaged record is reported by the commands of its own stack.
        with suppress(StackError):
            if record := load(path):
                recorded.update(record.ports)
    return recorded
