"""The rule bundle."""

from fastapi import APIRouter

from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.http.callers import AnyRole
from rulewheel_app.services.sync.rules_in_force import own_bundle

router = APIRouter(tags=["rules"])


@router.get("/bundle")
def get_bundle(caller: AnyRole) -> Bundle:
    """The rules in force, the most useful first. A hook's token, a producer's, may read it."""
    return own_bundle(caller.workspace())
