"""The literal text that a regular expression cannot match without."""

import re

_ITEM = re.compile(
    r"(?:(?P<letter>[^\\.*+?()\[\]{}|^$]|\\[^\w<>])|[.^$]|\\[bBdDsSwWntr](?!\{\D)"
    r"|\[\^?(?:[^\\\[\]]|\\.)+\]|\((?:\?:)?(?P<group>[^\\()\[?][^\\()\[]*)\)|(?P<bar>\|))"
    r"(?P<repeated>(?:[*+?]|\{[\d,]+\})\??)?",
    re.DOTALL,
)


def literals_of(regex: str) -> frozenset[str]:
    """Every match holds one of these, but for its case. Empty for syntax that is not plain."""
    regex = regex.removeprefix("(?i)")
    branches: list[list[frozenset[str]]] = [[]]
    run, at = "", 0
    while at < len(regex):
        if not (item := _ITEM.match(regex, at)):
            return frozenset()
        at = item.end()
        if item["letter"] and item["letter"].isascii() and not item["repeated"]:
            run += item["letter"][-1].lower()
            branches[-1].append(frozenset({run}))
            continue
        run = ""
        if item["bar"]:
            branches.append([])
        elif item["group"] and not item["repeated"] and (inner := literals_of(item["group"])):
            branches[-1].append(inner)
    if not all(branches):
        return frozenset()
    rarest = (max(branch, key=lambda texts: min(map(len, texts))) for branch in branches)
    return frozenset().union(*rarest)
