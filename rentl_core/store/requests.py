"""Every call to a model, failed ones included."""

from sqlalchemy import func, insert, select

from rentl_core.store.database import Database
from rentl_core.store.rows import FailedRequests, Spending
from rentl_core.store.tables import requests
from rentl_schemas.phases import Step
from rentl_schemas.usage import Attempt, Usage


class RequestStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run_id: str, step: Step, agent: str, line_count: int, attempt: Attempt) -> None:
        row = attempt.model_dump(exclude={"usage", "status"}) | attempt.usage.model_dump()
        row.update(run_id=run_id, phase=step.phase.value, language=step.language, agent=agent, line_count=line_count)
        row.update(failed=attempt.status == "failed", error=attempt.error and _storable(attempt.error))
        with self._database.writing() as connection:
            connection.execute(insert(requests), row)

    def spending(self, run_id: str) -> list[Spending]:
        groups = [requests.c[name] for name in Spending.model_fields if name != "usage"]
        sums = [func.sum(requests.c[name]).label(name) for name in Usage.model_fields]
        query = select(*groups, *sums).where(requests.c.run_id == run_id).group_by(*groups).order_by(*groups)
        with self._database.reading() as connection:
            rows = [dict(row) for row in connection.execute(query).mappings()]
        return [Spending.model_validate({**row, "usage": row}) for row in rows]

    def failures(self, run_id: str, limit: int = 10) -> list[FailedRequests]:
        """What endpoints said, most frequent first."""
        groups = [requests.c[name] for name in FailedRequests.model_fields if name != "count"]
        query = (
            select(*groups, func.count().label("count"))
            .where(requests.c.run_id == run_id, requests.c.error.is_not(None))
            .group_by(*groups)
            .order_by(func.count().desc(), *groups)
            .limit(limit)
        )
        with self._database.reading() as connection:
            return [FailedRequests.model_validate(dict(row)) for row in connection.execute(query).mappings()]


def _storable(said: str) -> str:
    return said.replace("\0", "").encode(errors="replace").decode()
