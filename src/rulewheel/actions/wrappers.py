"""Where a program's name stands in a command: first, or after variables and wrappers."""

from collections.abc import Iterator, Sequence

from rulewheel.text.fixed_pattern import fixed

_ASSIGNMENT = fixed(r"[A-Za-z_]\w*(?:\[[^\]]*\])?\+?=")


class _Wrapper:
    """A program that runs the rest of its arguments. Options are named without their dashes."""

    def __init__(
        self,
        valued: str = "",
        idle: str = "",
        attached: str = "",
        operands: int = 0,
        assigns: bool = False,
    ) -> None:
        self.valued = valued.split()  # options that take a value
        self.idle = idle.split()  # options with which the rest is not run as it stands
        self.attached = attached.split()  # options whose value, if any, is in the same word
        self.operands = operands  # arguments of its own, before the command
        self.assigns = assigns


_WRAPPERS = {
    "caffeinate": _Wrapper("t w"),
    "command": _Wrapper(idle="v V"),
    "doas": _Wrapper("a u", idle="C L"),
    "env": _Wrapper("a C P u argv0 chdir unset", idle="S split-string", assigns=True),
    "exec": _Wrapper("a"),
    "ionice": _Wrapper("c n class classdata", idle="p P u pid pgid uid"),
    "nice": _Wrapper("n adjustment"),
    "nohup": _Wrapper(),
    "setsid": _Wrapper(),
    "stdbuf": _Wrapper("e i o error input output"),
    "sudo": _Wrapper(
        "a c C D g h p r R t T u U auth-type chdir chroot close-from command-timeout group host "
        "login-class other-user prompt role type user",
        idle="e K l v V edit list validate",
        assigns=True,
    ),
    "time": _Wrapper("f o format output", assigns=True),
    "timeout": _Wrapper("k s kill-after signal", operands=1),
    "watch": _Wrapper("n q equexit interval", attached="d"),
    "xargs": _Wrapper(
        "a d E I J L n P R s S arg-file delimiter max-args max-chars max-procs process-slot-var",
        attached="e i l",
    ),
}


class Head:
    """The index of a word that can start a match, and whether `NAME=value` could stand there."""

    def __init__(self, place: int, assigns: bool) -> None:
        self.place = place
        self.assigns = assigns


def heads_of(words: Sequence[str]) -> Iterator[Head]:
    place, assigns = 0, True
    while place < len(words):
        yield Head(place, assigns)
        if assigns and is_assignment(words[place]):
            place += 1
        elif wrapper := _WRAPPERS.get(words[place].rpartition("/")[2]):
            place, assigns = _past_options(wrapper, words, place + 1), wrapper.assigns
        else:
            return


def is_assignment(word: str) -> bool:
    return _ASSIGNMENT.match(word) is not None


def _past_options(wrapper: _Wrapper, words: Sequence[str], place: int) -> int:
    while place < len(words) and (word := words[place]).startswith("-"):
        place += 1
        if word == "--":
            break
        long = word.startswith("--")
        names = [word[2:].partition("=")[0]] if long else list(word[1:])
        for count, name in enumerate(names, 1):
            if name in wrapper.idle or name in {"help", "version"}:
                return len(words)
            if name in wrapper.valued:
                place += "=" not in word if long else count == len(names)
                break
            if name in wrapper.attached:
                break
    return place + wrapper.operands
