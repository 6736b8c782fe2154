"""The store: a project's lines and all that was paid for. Every method blocks, so async code uses a thread."""

from pathlib import Path
from typing import Self

from sqlalchemy import URL, select

from rentl_core.errors import StoreError
from rentl_core.project import Project
from rentl_core.store import tables
from rentl_core.store.database import Database, postgres_url, sqlite_url
from rentl_core.store.line_states import LineStateStore
from rentl_core.store.lines import LineStore
from rentl_core.store.named_values import NamedValues
from rentl_core.store.parsed_script import ParsedScriptStore
from rentl_core.store.requests import RequestStore
from rentl_core.store.results import ResultStore
from rentl_core.store.tables import runs
from rentl_core.store.upgrading import upgrade
from rentl_schemas.reports import RunReport


def sqlite_path(project: Project) -> Path:
    return project.state_dir / "store.sqlite"


class Store:
    def __init__(self, url: URL, *, migrate: bool = True) -> None:
        self.database = Database(url)
        self.lines = LineStore(self.database)
        self.parsed_script = ParsedScriptStore(self.database)
        self.results = ResultStore(self.database)
        self.line_states = LineStateStore(self.database)
        self.requests = RequestStore(self.database)
        self.notes = NamedValues(self.database, tables.notes)
        self.correction_pins = NamedValues(self.database, tables.correction_pins)
        self.existing_translations = NamedValues(self.database, tables.existing_translations)
        self.translation_files = NamedValues(self.database, tables.translation_files)
        self.latest_files = NamedValues(self.database, tables.latest_files)
        self.reply_modes = NamedValues(self.database, tables.reply_modes)
        self.casts = NamedValues(self.database, tables.casts)
        self.written_proposals = NamedValues(self.database, tables.written_proposals)
        try:
            if migrate:
                upgrade(self.database)
        except BaseException:
            self.close()
            raise

    @classmethod
    def open(cls, project: Project, create: bool = True) -> Self:
        if not create and not cls.exists(project):
            raise StoreError("This project has no store yet.", "Run `rentl run-pipeline` first.", code="not_found")
        if variable := project.config.store.url_env:
            store = cls(postgres_url(variable, project.environment))
            store.claim_for(project.config.project.project_name)
            return store
        project.state_dir.mkdir(parents=True, exist_ok=True)
        return cls(sqlite_url(sqlite_path(project)))

    @staticmethod
    def exists(project: Project) -> bool:
        if not (variable := project.config.store.url_env):
            return sqlite_path(project).exists()
        database = Database(postgres_url(variable, project.environment))
        try:
            return database.revision() is not None
        finally:
            database.engine.dispose()

    def claim_for(self, project_name: str) -> None:
        """Two games in one database would retire each other's lines."""
        owner = self.notes.get("project_name")
        if owner is None:
            self.notes.put("project_name", project_name)
        elif owner != project_name:
            self.close()
            raise StoreError(
                f"The database {self.database.place} belongs to the project {owner!r}, not {project_name!r}.",
                "Give each game a database of its own, or change project_name back.",
                code="conflict",
            )

    def close(self) -> None:
        self.database.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def save_run(self, report: RunReport) -> None:
        with self.database.writing() as connection:
            self.database.put(
                connection,
                runs,
                run_id=report.run_id,
                flow_run_id=report.flow_run_id,
                started_at=report.started_at.timestamp(),
                status=report.status,
                report=report.model_dump_json(),
            )

    def runs(self, limit: int | None = None, *, status: str | None = None) -> list[RunReport]:
        """Newest first."""
        query = select(runs.c.report).order_by(runs.c.started_at.desc()).limit(limit)
        with self.database.reading() as connection:
            found = connection.scalars(query.where(runs.c.status == status) if status else query)
            return [RunReport.model_validate_json(report) for report in found]

    def run(self, run_id: str) -> RunReport | None:
        with self.database.reading() as connection:
            report = connection.scalar(select(runs.c.report).where(runs.c.run_id == run_id))
        return None if report is None else RunReport.model_validate_json(report)

    def run_ids(self, *, flow_run_id: str | None = None) -> list[str]:
        """Newest first."""
        query = select(runs.c.run_id).order_by(runs.c.started_at.desc())
        with self.database.reading() as connection:
            return list(connection.scalars(query.where(runs.c.flow_run_id == flow_run_id) if flow_run_id else query))
