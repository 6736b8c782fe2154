"""The editor's routes. Those that are plain functions run in threads."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError

from rentl_core.errors import InvalidInput
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_core.report.page import language_facts
from rentl_core.unexpected import as_rentl_error
from rentl_web import asking, checking, details, listing, replacing, terms
from rentl_web import messages as m
from rentl_web.guard import Guard
from rentl_web.session import Session

# Not from the system's table, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

_api = APIRouter(prefix="/api/{language}")


def _session(language: str, request: Request) -> Session:
    sessions: Mapping[str, Session] = request.app.state.sessions
    if language not in sessions:
        raise InvalidInput(f"{language!r} is not a target language of this project.", code="not_found")
    return sessions[language]


_Session = Annotated[Session, Depends(_session)]


@_api.get("/overview")
def overview(session: _Session) -> m.Overview:
    with session.reading() as lines:
        return listing.overview(lines, session.revision)


@_api.get("/pulse")
def pulse(session: _Session) -> m.Pulse:
    return session.pulse()


@_api.post("/refresh")
def refresh(session: _Session) -> m.Pulse:
    session.read_again()
    return session.pulse()


@_api.get("/lines")
def page(session: _Session, window: Annotated[m.Window, Query()]) -> m.Page:
    with session.reading() as lines:
        return listing.page(lines, window)


@_api.post("/rows")
def rows(session: _Session, wanted: m.LineIds) -> list[m.Row]:
    with session.reading() as lines:
        return [lines.row(lines.places[line_id]) for line_id in wanted.line_ids if line_id in lines.places]


@_api.get("/details")
def line_details(session: _Session, line: str) -> m.Details:
    with session.reading() as lines:
        return details.details(lines, line)


@_api.post("/check")
def check(session: _Session, typed: m.Typed) -> m.Checked:
    with session.reading() as lines:
        return checking.check(lines, typed)


@_api.post("/save")
def save(session: _Session, typed: m.Save) -> m.Saved:
    return session.save(typed)


@_api.post("/comment")
def comment(session: _Session, said: m.Comment) -> m.Saved:
    return session.comment(said)


@_api.post("/undo")
def undo(session: _Session) -> m.Restored:
    return session.undo()


@_api.post("/quote")
def quote(session: _Session, ask: m.Ask) -> m.Quote:
    return asking.quote(session, ask)


@_api.post("/ask")
async def suggest(session: _Session, ask: m.Ask) -> m.Suggestion:
    return await asking.suggest(session, ask)


@_api.post("/replace/preview")
def preview(session: _Session, wanted: m.Replace) -> m.Preview:
    return replacing.preview(session, wanted)


@_api.post("/replace")
def replace(session: _Session, wanted: m.ConfirmedReplace) -> m.LineCount:
    return replacing.replace(session, wanted)


@_api.post("/term/preview")
def lines_redone(session: _Session, wanted: m.ProposedTerm) -> m.LineCount:
    with session.reading() as lines:
        return terms.lines_redone(lines, wanted)


@_api.post("/term")
def accept_term(session: _Session, wanted: m.ProposedTerm) -> m.LineCount:
    with session.reading() as lines:
        return terms.accept(lines, wanted)


def make_app(project: Project, sessions: Mapping[str, Session], port: int, token: str) -> FastAPI:
    """Blocks."""
    app = FastAPI(openapi_url=None)
    app.state.sessions = sessions
    assets = {each.name: each.read_bytes() for each in files("rentl_web").joinpath("static").iterdir()}
    assets["colours.css"] = files("rentl_core.report").joinpath("colours.css").read_bytes()
    config, redact = project.config, Redactor.for_project(project.config, project.environment)
    source, *targets = (m.Language(code=code, **language_facts(code)) for code in (config.source_language, *sessions))
    name = config.project.game_name or config.project.project_name
    facts = m.About(name=name, folder=str(project.workspace), source=source, targets=targets)

    async def about() -> m.About:
        return facts

    async def asset(name: str = "index.html") -> Response:
        if name not in assets:
            return Response(status_code=404)
        return Response(assets[name], media_type=_TYPES.get(PurePath(name).suffix))

    async def telling_errors(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        try:
            return await answer(request)
        except Exception as raised:
            if project.environment.get("RENTL_DEBUG"):
                logging.getLogger(__name__).exception("A request failed.")
            error = as_rentl_error(raised, redact)
            status = 400 if isinstance(error, InvalidInput) else 500
            return Response(error.info.model_dump_json(), status, media_type="application/json")

    app.include_router(_api, prefix=f"/{token}")
    app.get(f"/{token}/about")(about)
    app.get(f"/{token}/")(asset)
    app.get(f"/{token}/static/{{name}}")(asset)
    app.exception_handler(RequestValidationError)(_refuse_misshapen)
    app.middleware("http")(telling_errors)
    app.middleware("http")(Guard(port, token))  # The last one is asked first.
    return app


async def _refuse_misshapen(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    raise InvalidInput(f"{fault['loc'][-1]}: {fault['msg']}.")
