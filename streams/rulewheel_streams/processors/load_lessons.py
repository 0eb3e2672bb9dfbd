"""Loading the code behind a cluster, and the accepted code that its check is tried on."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from rulewheel.domain.clusters import Member
from rulewheel.learning.drafting.lessons import Lesson, sample_of
from rulewheel.learning.splitting.edits import changed_files
from rulewheel.learning.synthesis.repository_hits import TryOut
from rulewheel.syntax.source import Source
from rulewheel_projections.sql.state.project import Project

_ACCEPTED_FILES = 200
_ACCEPTED_CHARS = 2_000_000
_CACHED_CHARS = 3 * _ACCEPTED_CHARS


class Lessons:
    """It keeps parsed files, since one draft's accepted code is the next one's."""

    def __init__(self, try_out: TryOut = lambda *_: None) -> None:
        self._try_out = try_out
        self._sources: OrderedDict[tuple[str, str, str], Source] = OrderedDict()
        self._chars = 0

    def load(self, project: Project, cluster_id: str, members: Sequence[Member]) -> Lesson:
        """The lesson reads more as it needs it, so it lives no longer than the transaction."""
        chosen = sample_of(members)
        edits = project.edits.get([member.edit_id for member in chosen])
        sample = [(edits[m.edit_id], project.correction(m.correction_id).content) for m in chosen]
        # Only what had arrived by the cluster's last edit, so that batches cannot matter.
        earlier = sample[0][0].family, project.edits.last_arrival(cluster_id)
        accepted = partial(self._accepted, project, chosen, *earlier)
        recent = partial(project.edits.recent_features, *earlier)
        return Lesson(members, sample, accepted, recent, partial(self._try_out, project.name))

    def _accepted(
        self, project: Project, own: Iterable[Member], family: str, up_to: int
    ) -> list[Source]:
        files = {(m.repo, m.path): m.correction_id for m in own if m.path}
        recent = project.edits.recent_files(family, up_to, _ACCEPTED_FILES)
        files |= {
            file: correction_id for file, correction_id in recent.items() if file not in files
        }
        sources, chars = [], 0
        for (_, path), correction_id in islice(files.items(), _ACCEPTED_FILES):
            sources.append(self._source(project, correction_id, path))
            if (chars := chars + len(sources[-1].text)) > _ACCEPTED_CHARS:
                break
        return sources

    def _source(self, project: Project, correction_id: str, path: str) -> Source:
        source = self._sources.pop((project.name, correction_id, path), None)
        if source is None:
            files = changed_files(project.correction(correction_id).content)
            source = Source.of_file(path, next(file.after for file in files if file.path == path))
            self._chars += len(source.text)
        self._sources[project.name, correction_id, path] = source
        while self._chars > _CACHED_CHARS:
            self._chars -= len(self._sources.popitem(last=False)[1].text)
        return source
