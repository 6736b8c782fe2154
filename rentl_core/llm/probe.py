"""Asks each configured model one tiny question. A run never does this: it learns from its real requests."""

import asyncio
import json
import time

from rentl_core.errors import ModelError, RentlError
from rentl_core.llm.advice import quoted, shown_url
from rentl_core.llm.base import Model, NoModeMemory, Notice, Question
from rentl_core.llm.keys import own_address
from rentl_core.llm.pool import ModelPool
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import ModelConfig
from rentl_schemas.connection import ConnectionReport, ConnectionResult
from rentl_schemas.phases import Phase
from rentl_schemas.usage import Attempt, Usage

_QUESTION = Question(
    system='Reply with JSON only, like {"greeting":"..."}',
    user="Say hello in one word.",
    reply_name="greeting",
    reply_schema={
        "type": "object",
        "properties": {"greeting": {"type": "string"}},
        "required": ["greeting"],
        "additionalProperties": False,
    },
)


class ConnectionFailed(RentlError):
    code = "connection_error"
    exit_code = 30


class _Tally:
    attempts = 0

    async def reserve(self, worst_case: Usage) -> None:
        pass

    async def record(self, attempt: Attempt, reserved: Usage) -> None:
        self.attempts += attempt.usage.request_count


async def probe_models(project: Project) -> ConnectionReport:
    """A model that fails is a result. A missing key raises, before anything is sent."""
    config = project.config
    # Someone is waiting, so one retry at most.
    retry = config.retry.model_copy(update={"max_retries": min(1, config.retry.max_retries), "max_backoff_s": 1})
    notices: list[Notice] = []
    pool = ModelPool(config, project.environment, NoModeMemory(), notify=notices.append)
    uses = _uses(config)
    try:
        remote = [settings for settings in uses if config.endpoint_for(settings).kind != "embedded"]
        models = {settings: await pool.model(settings, retry) for settings in remote}
        probes = (_probe(project, settings, phases, models.get(settings)) for settings, phases in uses.items())
        return ConnectionReport(results=[_with_notes(result, notices) for result in await asyncio.gather(*probes)])
    finally:
        await pool.aclose()


def failure_in(report: ConnectionReport) -> ConnectionFailed | None:
    reasons = dict.fromkeys(result.error_message for result in report.results if result.status == "failed")
    if not reasons:
        return None
    summary = f"{report.failure_count} of {len(report.results)} models failed the check."
    return ConnectionFailed(summary, " ".join(filter(None, reasons)))


def _with_notes(result: ConnectionResult, notices: list[Notice]) -> ConnectionResult:
    return result.model_copy(update={"notes": [each.message for each in notices if each.model == result.model_id]})


def _uses(config: Config) -> dict[ModelConfig, list[Phase]]:
    uses: dict[ModelConfig, list[Phase]] = {}
    for phase in config.pipeline.enabled:
        if config.phase(phase).asks_a_model:
            for settings in dict.fromkeys(filter(None, (config.model_for(phase), config.fallback_for(phase)))):
                uses.setdefault(settings, []).append(phase)
    return uses


async def _probe(project: Project, settings: ModelConfig, phases: list[Phase], model: Model | None) -> ConnectionResult:
    endpoint = project.config.endpoint_for(settings)
    address = own_address(endpoint, project.environment) or endpoint.base_url
    result = ConnectionResult(
        endpoint_ref=endpoint.provider_name if project.config.endpoints else None,
        provider_name=endpoint.provider_name,
        base_url=address and shown_url(address),
        api_key_env=endpoint.api_key_env,
        model_id=settings.model_id,
        phases=phases,
        status="skipped",
        error_message="The embedded translator needs no connection.",
    )
    if model is None:
        return result
    tally, started = _Tally(), time.monotonic()
    try:
        async with model.slot():
            answer = await model.ask(_QUESTION, tally)
        redact = Redactor.for_project(project.config, project.environment)
        text = quoted(json.dumps(answer.data, ensure_ascii=False), redact)
        outcome = {"status": "success", "response_text": text, "error_message": None}
    except ModelError as error:
        outcome = {"status": "failed", "error_message": str(error)}
    milliseconds = round((time.monotonic() - started) * 1000)
    return result.model_copy(update={**outcome, "attempts": tally.attempts, "duration_ms": milliseconds})
