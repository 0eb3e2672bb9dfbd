"""Rebuilding a server's copy from the state."""

from collections.abc import Callable
from contextlib import nullcontext
from uuid import uuid4

from rulewheel_projections.projection import (
    KeepsPosition,
    Projection,
    Update,
    copy_page,
    paused,
    prepare,
)
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.store import Store


def refill(store: Store, projection: Projection, progress: Callable[[str, int], None]) -> None:
    """Beside the live follower. Interrupted, it goes on from the page that it had reached.

    `progress` is told a project and the step reached.
    """
    database, live = store.database, Follower(store.database, projection.name)
    marks = Bookmarks(database, "", "rebuild")
    with database.turn(f"rebuild {projection.name}"):
        label = marks.all().get(projection.name) or uuid4().hex[:12]
        marks.put({projection.name: label})
        copier = Follower(database, f"{projection.name} {label}")
        prepare(store, projection)
        twin = projection.stand_in(label)
        for project in set(store.projects()).difference(twin.projects()):
            copier.reach(project, 0)  # what an interrupted run had copied may have been deleted

        def catch_up() -> None:
            for project in store.projects():
                more = True
                while more:
                    # In place, an older page might overwrite the live follower's newer one.
                    with live.turn(project) if twin is projection else nullcontext():
                        more = copy_page(store, twin, copier, project)
                    progress(project, copier.reached(project))

        catch_up()
        catch_up()  # what came meanwhile, so that the pause is short
        if twin is projection:
            _remove_extras(store, projection, live)
        with paused(store, projection):
            if twin is not projection:
                catch_up()  # now the twin has all that any reader has seen
            projection.switch_to(label)
            for project in store.projects():
                live.reach(project, max(live.reached(project), copier.reached(project)))
                if isinstance(projection, KeepsPosition):
                    projection.advance(project, 0, copier.reached(project))
        marks.put({projection.name: ""})
        copier.start_over()


def _remove_extras(store: Store, projection: Projection, live: Follower) -> None:
    for project in projection.projects():
        with live.turn(project):
            held = {key for key, _ in projection.scan(project)}
            with store.reading(project) as state:
                extra, last = held - state.documents.keys(), state.steps.last()
            projection.write(project, [Update(key, last, None) for key in sorted(extra)])
