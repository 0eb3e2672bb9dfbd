"""`python -m rulewheel_app.services.spool TOP [catch-up]`, as a hook starts it.

One drains and one waits its turn, so that nothing spooled meanwhile is left. Any more end at once,
before their imports cost anything.
"""

import sys
from contextlib import ExitStack

from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import Lock, remove, stamp_of, write_bytes
from rulewheel_app.local.spool import DRAIN_LOCK

_SECONDS_TO_WAIT = 120


def main(top: str, *options: str) -> None:
    place = Place.around(top)
    # In a file, since another process than this may be the one to do it.
    catch_up = place.file("catch-up")
    if "catch-up" in options:
        write_bytes(catch_up, b"")
    with ExitStack() as held:
        with Lock(place.file("drain.next.lock"), 0) as is_next:
            if not (is_next and held.enter_context(Lock(place.file(DRAIN_LOCK), _SECONDS_TO_WAIT))):
                return
        from rulewheel_app.services.spool.background import drain

        wanted = bool(stamp_of(catch_up))
        remove(catch_up)
        drain(place, catch_up=wanted)


if __name__ == "__main__":
    main(*sys.argv[1:])
