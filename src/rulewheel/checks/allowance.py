"""How many of a file's matches are looked at, where an answer must come quickly."""

from collections.abc import Iterable
from itertools import takewhile

from ast_grep_py import SgNode

from rulewheel.checks.hit import Hit

# In characters passed over. To place a match, ast-grep passes over its line as far as that.
_IN_ALL = 300_000_000
_LEAST_FOR_A_MATCH = 10_000
_FOR_EACH_OF_ITS_CHARS = 20


class Allowance:
    """Enough for some 25,000 short matches, and for fewer that are long or on a long line."""

    def __init__(self) -> None:
        self._left = _IN_ALL
        self.ran_out = False

    def nodes_among(self, nodes: Iterable[SgNode]) -> list[SgNode]:
        def is_covered(node: SgNode) -> bool:
            extent = node.range()
            return self._covers(extent.end.index - extent.start.index, extent.end.column)

        return list(takewhile(is_covered, nodes))

    def hits_among(self, hits: Iterable[Hit]) -> list[Hit]:
        return list(takewhile(lambda hit: self._covers(hit.end - hit.start, 0), hits))

    def _covers(self, length: int, column: int) -> bool:
        self.ran_out = self._left < 0
        self._left -= max(_LEAST_FOR_A_MATCH, column) + _FOR_EACH_OF_ITS_CHARS * length
        return not self.ran_out
