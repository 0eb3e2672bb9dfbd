"""Working for one project after another, without ever waiting long for any one of them."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from rulewheel.deadlines import in_background

Work = Callable[[], bool]
# Each that is under way takes a database connection or two.
_HEAD_START_SECONDS, _MOST_AT_ONCE = 0.5, 6


class Overtaking:
    """Work that is slow, or waits for a lock, goes on in its thread while the next begins."""

    def __init__(self, watched: Callable[[Work], Work]) -> None:
        self._watched = watched
        self._under_way: dict[str, Future[bool]] = {}

    def run(self, project: str, work: Work) -> bool:
        """Its result, or False if it is not done yet. It may raise an overtaken one's failure."""
        if len(self._under_way) >= _MOST_AT_ONCE:
            wait(self._under_way.values(), return_when=FIRST_COMPLETED)
        if project in self.busy():
            return False
        self._under_way[project] = begun = in_background(self._watched(work))
        if not wait([begun], _HEAD_START_SECONDS).done:
            return False
        return self._under_way.pop(project).result()

    def busy(self) -> set[str]:
        """It raises the failure of one that has ended since."""
        for project in [project for project, one in self._under_way.items() if one.done()]:
            self._under_way.pop(project).result()
        return set(self._under_way)

    def finish(self, seconds: float) -> None:
        wait(list(self._under_way.values()), seconds)
