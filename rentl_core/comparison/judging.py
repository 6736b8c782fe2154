"""Asks the judge for the verdicts that are not in the verdict file yet."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from rentl_core.comparison.judge import Judge
from rentl_core.comparison.pairings import IDENTICAL, Pairing
from rentl_core.comparison.verdict_file import VerdictFile, fingerprint
from rentl_core.errors import ModelError
from rentl_core.llm.base import Model, Question
from rentl_core.llm.errors import Refused, TooLong, Unreadable
from rentl_core.llm.keys import own_address
from rentl_core.llm.pool import ModelPool
from rentl_schemas.comparison import HeadToHead, Verdict
from rentl_schemas.config import Config
from rentl_schemas.usage import Attempt, Usage

Progress = Callable[[int, int], None]
"""Told the number of verdicts that were asked for so far, and of all that will be."""

_AT_ONCE = 5
_MOST_UNREADABLE_IN_A_ROW = 5


@dataclass(frozen=True)
class Judgement:
    results: list[HeadToHead]
    """Without the pairings that the judge refused or garbled."""
    reused: int
    usage: Usage


async def judge_all(pairings: Sequence[Pairing], judge: Judge, progress: Progress) -> Judgement:
    verdict_file = await VerdictFile.open(judge.state_dir / "verdicts.jsonl")
    keys = await asyncio.to_thread(
        lambda: [None if pairing.is_identical else _key(pairing, judge) for pairing in pairings]
    )
    reused = sum(key in verdict_file.verdicts for key in keys)
    unjudged = {
        key: pairing for key, pairing in zip(keys, pairings, strict=True) if key and key not in verdict_file.verdicts
    }
    session = _Session(judge, verdict_file, lambda done: progress(done, len(unjudged)))
    if unjudged:
        await session.work_through(iter(unjudged.items()))
    verdicts = (verdict_file.verdicts.get(key) if key else IDENTICAL for key in keys)
    results = [pairing.result(verdict) for pairing, verdict in zip(pairings, verdicts, strict=True) if verdict]
    if any(keys) and not any(verdict_file.verdicts.get(key) for key in keys if key):
        raise session.stopped(ModelError("The judge gave no verdict that could be used.", "Try another judge."))
    return Judgement(results, reused, session.usage)


def _key(pairing: Pairing, judge: Judge) -> str:
    question = pairing.question()
    server = own_address(judge.endpoint, judge.environment) or judge.endpoint.base_url or ""
    return fingerprint(server, judge.model.model_id, judge.model.reasoning_effort or "", question.system, question.user)


class _Session:
    """Also the `Meter` of its requests."""

    def __init__(self, judge: Judge, verdict_file: VerdictFile, progress: Callable[[int], None]) -> None:
        self._judge, self._verdict_file, self._progress = judge, verdict_file, progress
        self._error: ModelError | None = None
        self._done = self._unreadable_in_a_row = 0
        self.usage = Usage()

    async def reserve(self, worst_case: Usage) -> None:
        """`--sample` bounds a comparison; `[budget]` is for runs."""

    async def record(self, attempt: Attempt, reserved: Usage) -> None:
        self.usage += attempt.usage

    async def work_through(self, queue: Iterator[tuple[str, Pairing]]) -> None:
        # The pool reads only the endpoint and its limits, and there may be no project.
        pool = ModelPool(
            Config.model_construct(endpoint=self._judge.endpoint), self._judge.environment, self._verdict_file
        )
        try:
            model = await pool.model(self._judge.model, self._judge.retry)
            self._progress(0)
            await asyncio.gather(*(self._work(model, queue) for _ in range(_AT_ONCE)))
        finally:
            await pool.aclose()
        if self._error:
            raise self.stopped(self._error)

    def stopped(self, error: ModelError) -> ModelError:
        spent = f"This attempt used {self.usage.tokens_text} tokens (cost: {self.usage.cost_text})."
        kept = "Verdicts that arrived are kept, and the same command goes on from there."
        return ModelError(error.info.message, f"{error.info.next_action} {spent} {kept}".strip(), code=error.info.code)

    async def _work(self, model: Model, queue: Iterator[tuple[str, Pairing]]) -> None:
        """After an error no worker starts a request, but those in flight are paid for, so they finish."""
        while self._error is None and (job := next(queue, None)):
            key, pairing = job
            try:
                await self._verdict_file.keep(key, await self._ask(model, pairing.question()))
                self._unreadable_in_a_row = 0
            except (Unreadable, TooLong) as error:
                self._unreadable_in_a_row += 1
                if self._unreadable_in_a_row >= _MOST_UNREADABLE_IN_A_ROW:
                    self._error = self._error or error
            except ModelError as error:
                self._error = self._error or error
            self._done += 1
            self._progress(self._done)

    async def _ask(self, model: Model, question: Question) -> Verdict | None:
        for _ in range(self._judge.retry.max_output_retries + 1):
            try:
                async with model.slot():
                    return Verdict.model_validate((await model.ask(question, self)).data)
            except Refused:
                return None
            except (Unreadable, ValidationError):
                continue
        raise Unreadable("The judge's replies are not verdicts.", "Try another judge.")
