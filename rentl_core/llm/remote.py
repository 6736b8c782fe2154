"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rentl_core.errors import ModelError
from rentl_core.llm.advice import error_for, quoted
from rentl_core.llm.base import Answer, Meter, Model, Question
from rentl_core.llm.billing import UNBILLED, UNKNOWN, Tariff
from rentl_core.llm.errors import Fatal, TooLong
from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.forms import Form
from rentl_core.llm.habits import Habits
from rentl_core.llm.halt import Halt
from rentl_core.llm.limiter import Limiter
from rentl_core.llm.pricing import estimate_tokens
from rentl_core.llm.replies import answer_in
from rentl_core.llm.slots import Priority
from rentl_core.llm.waits import LONGEST_WAIT_SECONDS, backoff
from rentl_core.redaction import Redactor
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from rentl_schemas.config.pipeline import RetryConfig
from rentl_schemas.primitives import new_id
from rentl_schemas.usage import Attempt, Usage

if TYPE_CHECKING:
    from rentl_core.llm.transport import Transport

_WORTH_A_RETRY = (Kind.PASSING, Kind.TIMEOUT, Kind.RATE_LIMIT)
_STOPS_THE_ENDPOINT = (Kind.BAD_KEY, Kind.NO_CREDIT, Kind.WRONG_ADDRESS)
_CONTEXT_SIZE = re.compile(r"maximum context length is (\d{1,9})")
# Tokenizers differ, and a budget must hold for the wasteful ones too.
_ESTIMATE_MARGIN = 2


@dataclass(repr=False)
class Connection:
    """What all models of one endpoint share."""

    endpoint: EndpointConfig
    transport: "Transport"
    limiter: Limiter
    redact: Redactor
    _halts: dict[str, Halt] = field(default_factory=dict[str, Halt])
    _fatal: Fatal | None = None
    _unfinished: set[asyncio.Task[None]] = field(default_factory=set[asyncio.Task[None]])

    def halt_of(self, model_id: str) -> Halt:
        halt = self._halts.setdefault(model_id, Halt())
        if self._fatal:
            halt.trigger(self._fatal)
        return halt

    def stop(self, error: Fatal) -> None:
        self._fatal = self._fatal or error
        for halt in self._halts.values():
            halt.trigger(error)

    async def see_through(self, work: Coroutine[None, None, None]) -> None:
        """The work is finished even if the caller is cancelled."""
        task = asyncio.create_task(work)
        self._unfinished.add(task)
        task.add_done_callback(self._unfinished.discard)
        await asyncio.shield(task)

    async def aclose(self) -> None:
        await asyncio.gather(*self._unfinished, return_exceptions=True)
        await self.transport.aclose()


@dataclass
class _Request:
    """One question, over all its attempts."""

    question: Question
    meter: Meter
    forms_tried: list[Form]
    prompt_tokens: int
    failures: int = 0
    times_limited: int = 0
    wait_seconds: float = 0


class RemoteModel(Model):
    def __init__(
        self, settings: ModelConfig, retry: RetryConfig, connection: Connection, habits: Habits, tariff: Tariff
    ) -> None:
        self.name = settings.model_id
        self._settings = settings
        self._retry = retry
        self._connection = connection
        self._limiter = connection.limiter
        self._halt = connection.halt_of(settings.model_id)
        self._habits = habits
        self._tariff = tariff

    @asynccontextmanager
    async def slot(self, priority: Priority = tuple) -> AsyncGenerator[None]:
        async with self._halt.interrupts():
            await self._limiter.slots.acquire(priority)
        try:
            self._halt.check()
            yield
        finally:
            self._limiter.slots.release()

    async def ask(self, question: Question, meter: Meter) -> Answer:
        prompt_tokens = estimate_tokens(question.system + question.user + json.dumps(question.reply_schema))
        request = _Request(question, meter, [self._habits.form], prompt_tokens)
        while not isinstance(outcome := await self._attempt(request), Answer):
            if isinstance(outcome, ModelError):
                raise outcome
            async with self._halt.interrupts():
                await asyncio.sleep(request.wait_seconds)
        await self._habits.answered(request.forms_tried, question)
        return outcome

    async def _attempt(self, request: _Request) -> Answer | ModelError | None:
        """None if the request should be sent again."""
        likely_tokens = request.prompt_tokens + request.question.expected_output_tokens
        async with self._halt.interrupts():
            ticket = await self._limiter.admit(likely_tokens, request.times_limited)
        try:
            limit = self._habits.forms.limit(request.question)
            reserved = self._tariff.at_most(request.prompt_tokens * _ESTIMATE_MARGIN, limit)
            await request.meter.reserve(reserved)
        except BaseException:
            self._limiter.leave()
            raise
        request_id, started, is_retry = new_id(), time.monotonic(), request.failures > 0
        usage, said = Usage(), "not sent"
        try:
            self._halt.check()
            usage, said = UNKNOWN, "cancelled"
            body = self._habits.forms.body(request.forms_tried[-1], request.question)
            response = await self._connection.transport.post(body)
            usage = self._tariff.usage_in(response)
            reply, said = answer_in(response, request.question), None
            self._limiter.answered()
            data, text = (None, reply) if isinstance(reply, str) else (reply, "")
            return Answer.model_construct(data=data, text=text, model=self.name, request_id=request_id)
        except Fault as fault:
            usage, said = usage if fault.reached else UNBILLED, quoted(fault.said, self._connection.redact)
            # Before the next await, so that no other request slips out with a rejected key.
            return self._react(request, fault, said)
        finally:
            ticket.tokens = ticket.tokens if usage.unknown_usage_requests else usage.total_tokens
            self._limiter.leave()
            attempt = Attempt(
                request_id=request_id,
                endpoint=self._connection.endpoint.provider_name,
                model=self.name,
                status="failed" if said else "ok",
                is_retry=is_retry,
                usage=usage,
                seconds=time.monotonic() - started,
                error=said,
            )
            await self._connection.see_through(request.meter.record(attempt, reserved))

    def _react(self, request: _Request, fault: Fault, said: str) -> ModelError | None:
        kind, tried, question = fault.kind, request.forms_tried, request.question
        if kind in _WORTH_A_RETRY:
            return self._plan_retry(request, fault, said)
        if kind is Kind.REJECTED and (form := self._habits.after_rejection(tried, question, fault.said)):
            request.forms_tried.append(form)
            request.wait_seconds = 0
            return None
        if kind is Kind.UNREADABLE:
            self._habits.unreadable(tried, question)
        if kind is Kind.PROMPT_TOO_LONG and self._leaves_no_room(request.question, fault.said):
            kind = Kind.LIMIT_TOO_HIGH
        error = error_for(kind, said, self._connection.endpoint, self.name)
        if kind is Kind.REJECTED and (name := self._habits.forms.blamed_extra(fault.said)):
            error = Fatal(error.info.message, f"Remove {name} from extra_body, or mend its value.")
        if isinstance(error, TooLong):
            error.written = fault.written
        if isinstance(error, Fatal):
            (self._connection.stop if kind in _STOPS_THE_ENDPOINT else self._halt.trigger)(error)
        return error

    def _plan_retry(self, request: _Request, fault: Fault, said: str) -> ModelError | None:
        request.failures += 1
        if (asked := fault.wait_seconds or 0) > LONGEST_WAIT_SECONDS:
            said = f"it asks to wait {asked / 60:,.0f} minutes; {said}"
        else:
            request.wait_seconds = backoff(self._retry, request.failures, asked)
            if fault.kind is Kind.RATE_LIMIT:
                request.times_limited += 1
                self._limiter.rate_limited(request.wait_seconds, request.times_limited)
            if request.failures <= self._retry.max_retries:
                return None
        return error_for(fault.kind, said, self._connection.endpoint, self.name)

    def _leaves_no_room(self, question: Question, said: str) -> bool:
        """Then fewer lines would not help, and every line of the game would be set aside in turn."""
        size = _CONTEXT_SIZE.search(said)
        return bool(size) and int(size[1]) <= self._settings.max_output_tokens + estimate_tokens(question.system)
