"""What waits for a reader, and how far each reader has come."""

from fastapi import APIRouter, Response

from rulewheel_app.console.render import page
from rulewheel_app.console.visits import Reader
from rulewheel_app.services.reading.progress import progress_of

router = APIRouter()


@router.get("/reading")
def reading(visit: Reader) -> Response:
    return page("reading", visit, progress=progress_of(visit.workspace))
