"""`rulewheel-hook AGENT [ORIGIN]`: a payload on stdin, an answer on stdout, and exit code 0.

ORIGIN is any word for where the hook is installed, if not in the project: `user` or `plugin`.
"""

import gc
import os
import sys

from rulewheel_app.hooks.quick_imports import quicken_imports


def main() -> None:
    gc.disable()  # the process is gone in milliseconds
    quicken_imports()
    from rulewheel_app.agents import hooked_agent, hooked_agents
    from rulewheel_app.hooks.respond import respond
    from rulewheel_app.hooks.time_limit import SECONDS
    from rulewheel_app.local.hook_failures import FailingOpen

    with FailingOpen(name := "".join(sys.argv[1:2])):
        if (agent := hooked_agent(name)) and not sys.stdin.isatty():
            origin = "".join(sys.argv[2:3])
            answer = respond(name, sys.stdin.buffer.read(), origin, SECONDS)
            sys.stdout.write(answer or agent.silence)
            sys.stdout.flush()
        else:
            names = "|".join(each.name for each in hooked_agents())
            usage = f"Usage: rulewheel-hook {names}, with the agent's hook payload on stdin."
            print(usage, file=sys.stderr, flush=True)
    # All is written and closed. Taking the interpreter apart would add a tenth to the time.
    os._exit(0)
