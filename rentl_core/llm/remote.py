"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from rentl_core.errors import ModelError
from rentl_core.llm import notices
from rentl_core.llm.advice import error_for, quoted
from rentl_core.llm.base import Answer, Meter, Model, Question
from rentl_core.llm.billing import UNBILLED, UNKNOWN, Tariff
from rentl_core.llm.connection import Connection
from rentl_core.llm.context import require_room, require_uncut
from rentl_core.llm.errors import Fatal, TooLong
from rentl_core.llm.extraction import Data
from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.form_choice import FormChoice
from rentl_core.llm.forms import Form
from rentl_core.llm.pricing import estimate_tokens
from rentl_core.llm.replies import Response, answer_in
from rentl_core.llm.servers import Server
from rentl_core.llm.slots import Priority
from rentl_core.llm.waits import FLEX_RETRY, FLEX_SECONDS, LONGEST_WAIT_SECONDS, backoff, silence_seconds
from rentl_schemas.config.endpoints import ModelConfig
from rentl_schemas.config.pipeline import RetryConfig
from rentl_schemas.primitives import new_id, now
from rentl_schemas.usage import Attempt, Usage

_WORTH_A_RETRY = (Kind.PASSING, Kind.TIMEOUT, Kind.RATE_LIMIT)
_STOPS_THE_ENDPOINT = (Kind.BAD_KEY, Kind.NO_CREDIT, Kind.SPENDING_LIMIT, Kind.WRONG_ADDRESS)
_CONTEXT_SIZE = re.compile(r"maximum context length is (\d{1,9})")
# Tokenizers differ, and a budget must hold for the wasteful ones too.
_ESTIMATE_MARGIN = 2
# Far more than any text has. It ends the reply of a server that ignores the limit.
_MOST_CHARACTERS_PER_TOKEN = 32


@dataclass
class _Request:
    """One question, over all its attempts."""

    question: Question
    meter: Meter
    forms_tried: list[Form]
    prompt_tokens: int
    schema_tokens: int
    limit: int = 0
    slots: int = 1
    """How many the endpoint had when the request was last sent."""
    usage: Usage = UNBILLED
    """Of the latest attempt."""
    rejection: str = ""
    failures: int = 0
    times_limited: int = 0
    wait_seconds: float = 0
    waited_for_capacity: float = 0


class RemoteModel(Model):
    def __init__(
        self, settings: ModelConfig, retry: RetryConfig, connection: Connection, form_choice: FormChoice, tariff: Tariff
    ) -> None:
        self.name = settings.model_id
        self._settings = settings
        self._retry = retry
        self._connection = connection
        self._limiter = connection.limiter
        self._halt = connection.halt_of(settings.model_id)
        self._form_choice = form_choice
        self._tariff = tariff

    async def context_tokens(self) -> int | None:
        return (await self._server()).context_tokens

    @asynccontextmanager
    async def slot(self, priority: Priority = tuple) -> AsyncGenerator[None]:
        await self._server()
        async with self._halt.interrupts():
            await self._limiter.slots.acquire(priority)
        try:
            self._halt.check()
            yield
        finally:
            self._limiter.slots.release()

    async def ask(self, question: Question, meter: Meter) -> Answer:
        prompt_tokens = estimate_tokens(question.prompt)
        schema_tokens = estimate_tokens(json.dumps(question.reply_schema)) if question.reply_schema else 0
        request = _Request(question, meter, [self._form_choice.form], prompt_tokens, schema_tokens)
        while not isinstance(outcome := await self._attempt(request), Answer):
            if isinstance(outcome, ModelError):
                raise outcome
            async with self._halt.interrupts():
                await asyncio.sleep(request.wait_seconds)
        await self._form_choice.answered(request.forms_tried, question)
        if request.rejection:
            for told in notices.about_form(
                self._form_choice.forms, request.forms_tried[-1], question, request.rejection
            ):
                self._connection.tell(*told)
        return outcome

    async def _server(self) -> Server:
        self._halt.check()
        server = await self._connection.server_of(self.name)
        self._form_choice.fit(server)
        return server

    async def _attempt(self, request: _Request) -> Answer | ModelError | None:
        """None if the request should be sent again."""
        server, sent_tokens = await self._server(), request.prompt_tokens + request.schema_tokens
        async with self._halt.interrupts():
            likely_tokens = sent_tokens + request.question.expected_output_tokens
            ticket = await self._limiter.admit(likely_tokens, request.times_limited)
        try:
            request.slots = self._limiter.slots.capacity
            request.limit = self._form_choice.limit(request.forms_tried[-1], request.question)
            reserved = self._tariff.at_most(sent_tokens * _ESTIMATE_MARGIN, request.limit)
            await request.meter.reserve(reserved)
        except BaseException:
            self._limiter.leave()
            raise
        request_id, started, is_retry = new_id(), time.monotonic(), request.failures > 0
        request.usage, said, answer = Usage(), "not sent", None
        try:
            self._halt.check()
            request.usage, said = UNKNOWN, "cancelled"
            reply, said = await self._exchange(request, server), None
            self._limiter.answered()
            data, text = (None, reply) if isinstance(reply, str) else (reply, "")
            answer = Answer.model_construct(data=data, text=text, model=self.name, request_id=request_id)
            return answer
        except Fault as fault:
            request.usage = request.usage if fault.reached else UNBILLED
            said, form = quoted(fault.said, self._connection.redact), request.forms_tried[-1]
            # Before the next await, so that no other request slips out with a rejected key.
            error = self._react(request, fault, said)
            if isinstance(error, TooLong) and fault.written:
                error.partial = Answer(text=fault.written, model=self.name, request_id=request_id)
            if request.forms_tried[-1] != form and request.forms_tried[-1].mode == form.mode:
                said = None  # One notice tells of a field that was given up, not each slot on each night.
            return error
        finally:
            usage = request.usage
            ticket.tokens = ticket.tokens if usage.unknown_usage_requests else usage.total_tokens
            self._limiter.leave()
            attempt = Attempt(
                request_id=request_id,
                endpoint=self._connection.endpoint.provider_name,
                model=self.name,
                status="ok" if answer else "failed",
                is_retry=is_retry,
                usage=usage,
                seconds=time.monotonic() - started,
                error=said,
            )
            await self._connection.see_through(request.meter.record(attempt, reserved))

    async def _exchange(self, request: _Request, server: Server) -> Data | str:
        require_room(server, request.prompt_tokens)
        body = self._form_choice.forms.body(request.forms_tried[-1], request.question, request.limit)
        silence, sent_at = silence_seconds(self._connection.endpoint, self._settings, server.dialect), now()
        most_characters = self._settings.max_output_tokens * _MOST_CHARACTERS_PER_TOKEN
        response = await self._connection.transport.chat(body, silence, most_characters)
        request.usage = self._tariff.usage_in(response, sent_at)
        self._learn_from(response, request.usage)
        require_uncut(server, request.prompt_tokens, response, request.usage)
        reply = answer_in(response, request.question)
        if response.was_streamed and request.usage.unknown_usage_requests:
            self._form_choice.streamed_without_usage()
        return reply

    def _learn_from(self, response: Response, usage: Usage) -> None:
        if usage.reasoning_tokens or response.thinking:
            self._form_choice.thinks = True
            if not self._form_choice.forms.wants_thinking():
                self._connection.tell(notices.about_thinking(self._form_choice.forms), "thinking")

    def _react(self, request: _Request, fault: Fault, said: str) -> ModelError | None:
        kind, tried, question = fault.kind, request.forms_tried, request.question
        if kind in _WORTH_A_RETRY:
            return self._plan_retry(request, fault, said)
        request.wait_seconds = 0
        if kind is Kind.REJECTED and (form := self._form_choice.after_rejection(tried, question, fault.said)):
            tried.append(form)
            request.rejection = said
            return None
        if kind is Kind.CONTEXT_FULL:
            if request.slots > 1:
                self._connection.make_room(self.name, request.slots // 2)
                return None
            kind = Kind.PROMPT_TOO_LONG
        if kind is Kind.THOUGHT_TOO_LONG:
            self._form_choice.thinks = True
        if (
            kind in (Kind.CUT_OFF, Kind.THOUGHT_TOO_LONG)
            and self._form_choice.limit(tried[-1], question) > request.limit
        ):
            request.failures += 1  # The question's own limit left no room for thinking that nobody knew of.
            return None
        if kind is Kind.UNREADABLE:
            self._form_choice.unreadable(tried, question)
        error = self._error(self._no_room(request, fault.said) or kind if kind is Kind.PROMPT_TOO_LONG else kind, said)
        if kind is Kind.REJECTED and (name := self._form_choice.forms.blamed_setting(fault.said)):
            place = "extra_body" if name in self._connection.endpoint.extra_body else "the model's settings"
            error = Fatal(error.info.message, f"Remove {name} from {place}, or mend its value.")
        if isinstance(error, Fatal):
            (self._connection.stop if kind in _STOPS_THE_ENDPOINT else self._halt.trigger)(error)
        return error

    def _plan_retry(self, request: _Request, fault: Fault, said: str) -> ModelError | None:
        is_limited = fault.kind is Kind.RATE_LIMIT
        if (asked := fault.wait_seconds or 0) > LONGEST_WAIT_SECONDS:
            return self._error(fault.kind, f"it asks to wait {asked / 60:,.0f} minutes; {said}")
        request.times_limited += is_limited
        # The flex tier turns requests away, unbilled, until it has capacity to spare. That is no failure.
        if is_limited and self._settings.service_tier == "flex" and request.waited_for_capacity < FLEX_SECONDS:
            request.wait_seconds = backoff(FLEX_RETRY, request.times_limited, asked)
            request.waited_for_capacity += request.wait_seconds
        else:
            request.failures += 1
            request.wait_seconds = backoff(self._retry, request.failures, asked)
        if is_limited:
            self._limiter.rate_limited(request.wait_seconds, request.times_limited)
        if request.failures <= self._retry.max_retries:
            return None
        return self._error(Kind.NO_CAPACITY if is_limited and request.waited_for_capacity else fault.kind, said)

    def _no_room(self, request: _Request, said: str) -> Kind | None:
        """Set if fewer lines would not help, so that every line of the game would be set aside in turn."""
        fixed = estimate_tokens(request.question.system)
        if context := self._form_choice.forms.server.context_tokens:
            return Kind.CONTEXT_TOO_SMALL if fixed >= 0.9 * context else None
        size = _CONTEXT_SIZE.search(said)
        is_configured = request.limit == self._settings.max_output_tokens
        return Kind.LIMIT_TOO_HIGH if size and is_configured and int(size[1]) <= request.limit + fixed else None

    def _error(self, kind: Kind, said: str) -> ModelError:
        connection, dialect = self._connection, self._form_choice.forms.server.dialect
        return error_for(kind, said, connection.endpoint, self.name, dialect, has_key=connection.transport.has_key)
