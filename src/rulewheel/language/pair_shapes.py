"""The ways of stating a pair, as patterns over the letters of `word_roles`."""

# A term is quoted, or at most three words.
_TERM = "a?(?:q|t{1,3}d?)"
_NEW, _OLD = f"(?P<new>{_TERM})", f"(?P<old>{_TERM})"
_END = "(?=[AhTE]*(?:[,jrBW]|$))"
_USE, _DO_NOT_USE = "w?A?[UP]A?E?", "(?:[Nn]A?U|UN|D)"
_AGAINST = "[Ah]?,*w?(?:[IO]U?|NU?|D)"

# The first to match a stretch takes it. Each is tried only on a sentence with one of the letters
# beside it, so that most prompts compile none.
PAIRS = [
    # don't use OLD, use NEW
    ("NnD", f"{_DO_NOT_USE}{_OLD}[Ah]?(?:[,jB]+E?,?{_USE}|,?B){_NEW}{_END}"),
    # don't use OLD instead of NEW
    ("IO", f"{_DO_NOT_USE}{_OLD}[IO]{_NEW}{_END}"),
    # instead of OLD, use NEW
    ("I", f"IU?{_OLD},?{_USE}{_NEW}{_END}"),
    # use NEW instead of OLD; use NEW, not OLD
    ("ION", f"(?<![Nn])(?<![Nn]A)[UP]A?E?{_NEW}{_AGAINST}{_OLD}(?:{_END}|(?=U,*$))"),
    # usa NEW, no OLD
    ("nD", f"(?<![Nn])U{_NEW},(?:n|D){_OLD}{_END}"),
    # prefer NEW to OLD
    ("P", f"(?<![Nn])P{_NEW}W{_OLD}{_END}"),
    # nicht OLD, sondern NEW
    ("B", f"(?:^|(?<=[,A]))[Nn]{_OLD},?BU?{_NEW}(?:{_END}|(?=U))"),
    # NEW, not OLD
    ("IN", f"^[n,]*[Ai]?{_NEW}(?:,?I|,?N){_OLD}U?,*$"),
    # not OLD, NEW
    ("N", f"^[n,]*N{_OLD},{_NEW},*$"),
    # NEWの代わりにOLDを使わないで
    ("X", "(?P<new>q|t{1,3})J,?(?P<old>q|t{1,3})X"),
    # NEWを使って、OLDは使わないで
    ("X", "(?P<new>q|t{1,3})V,?(?P<old>q|t{1,3})X"),
    # OLDではなくNEWを使って
    ("JX", "(?P<old>q|t{1,3})[JX],?E?A?(?P<new>q|t{1,3})(?:V|t?,*$)"),
    # replace OLD with NEW
    ("R", f"(?<![Nn])R{_OLD}W{_NEW}{_END}"),
]

# "No, use NEW", which leaves the rest to be understood.
HALF = f"^[n,]*(?:{_DO_NOT_USE}d,+)?A?E?,?{_USE}(?P<new>q|t{{1,2}})(?:,?[IN]d)?[AhTE,V]*$"
HALF_IN_JAPANESE = "^,*E?A?(?P<new>q|t)V,*$"
