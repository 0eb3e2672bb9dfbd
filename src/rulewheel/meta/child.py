"""The process that a user's rule runs in. It asks the step for whatever the rule wants to see."""

import asyncio
import faulthandler
import os
import sys
from collections.abc import Sequence
from datetime import datetime
from importlib import import_module
from pkgutil import resolve_name
from threading import Lock
from types import ModuleType

from pydantic_core import from_json

from rulewheel.errors import WrongCallError
from rulewheel.meta.catalogue import registry
from rulewheel.meta.context import MetaLoopContext, RuleStanding, Seen
from rulewheel.meta.instantiate import build
from rulewheel.meta.messages import Evaluate, Load, Plugin, Reply, Window
from rulewheel.meta.nearest_name import no_such
from rulewheel.meta.run_rule import described, verdict_of
from rulewheel.meta.verdicts import MetaRule

_SECONDS_OF_GRACE = 5


class _Step:
    """It takes the standard streams for itself, so that the rule may print or read."""

    def __init__(self) -> None:
        self._down, self._up = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._turn = Lock()
        for stream in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def listen(self) -> bytes:
        return self._down.readline()

    def ask(self, reply: Reply) -> bytes:
        with self._turn:
            self._up.write(reply.model_dump_json().encode() + b"\n")
            self._up.flush()
            return self.listen()

    def activity(self, kind: type[Seen], after: datetime, until: datetime) -> Sequence[Seen]:
        answer = self.ask(Reply(window=Window(type=kind.TYPE, after=after, until=until)))
        return [kind.model_validate(item) for item in from_json(answer)]

    def standings(self) -> Sequence[RuleStanding]:
        answer = self.ask(Reply(standings=True))
        return [RuleStanding.model_validate(item) for item in from_json(answer)]


def _load(plugin: Plugin) -> MetaRule:
    if plugin.folder:
        sys.path.append(str(plugin.folder))
        sys.dont_write_bytecode = True  # it would litter the repository
    module, _, attribute = plugin.target.partition(":")
    if attribute and attribute.partition(".")[0] not in (names := vars(import_module(module))):
        rules = [name for name, value in names.items() if hasattr(value, "evaluate")]
        raise WrongCallError(f"in {module} {no_such('class', attribute, rules)}")
    target = resolve_name(plugin.target)
    if not isinstance(target, ModuleType):
        return build(target, plugin.params)
    for value in vars(target).values():
        if hasattr(value, "evaluate") and getattr(value, "name", None) == plugin.name:
            return build(value, plugin.params)
    return registry.create(plugin.name, **plugin.params)


def _end_after(seconds: float) -> None:
    """This needs no interpreter lock, which the rule may never give up."""
    faulthandler.dump_traceback_later(seconds + _SECONDS_OF_GRACE, exit=True)


def _serve(step: _Step) -> Reply:
    load = Load.model_validate_json(step.listen())
    _end_after(load.seconds)
    rule = _load(load.plugin)
    order = Evaluate.model_validate_json(step.ask(Reply()))
    _end_after(order.seconds)
    context = MetaLoopContext(order.project, order.now, step)
    # Not `asyncio.run`, which would wait for the tasks and threads that the rule left behind.
    return Reply(verdict=asyncio.new_event_loop().run_until_complete(verdict_of(rule, context)))


if __name__ == "__main__":
    _step = _Step()
    try:
        _step.ask(_serve(_step))
    except BaseException as _error:  # noqa: BLE001 - whatever it was, the step records it
        _step.ask(Reply(error=described(_error)))
