"""The five phases that a team of agents works in."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rentl_core.agents.base import Turn
from rentl_core.agents.local import FreeAgent
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.corrections.matching import holds
from rentl_core.errors import some_of
from rentl_core.execution.resources import Shard
from rentl_core.execution.together import together
from rentl_core.memory import collect_garbage_now
from rentl_core.phases.agent_work import AgentWork
from rentl_core.phases.metrics import metrics_of
from rentl_core.phases.phase import Ending, ShardsFailed
from rentl_core.planning.sharding import cut
from rentl_core.runs.run import Run, ShardRunner
from rentl_core.state.window import Window, Work
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.phases import Phase, Step
from rentl_schemas.reports import ShardFailure

_LINES_NAMED = 20


async def work_as_team(run: Run, step: Step, run_shard: ShardRunner) -> Ending:
    state, team = run.survey.state, _Team(run, step, run_shard)
    # Agents that follow each other on the script go through it together, a window at a time.
    for _, group in groupby(state.teams.turns(step.phase), lambda turn: turn.agent.works_on_script or turn):
        turns = list(group)
        if turns[0].agent.works_on_script:
            await team.work_on_script(turns)
        else:
            for lines in await state.in_thread(state.own_windows, turns[0]):
                await team.take_turns(lines, turns, run.project.config.prefect.max_subflows)
        for turn in turns:
            team.done[turn.agent.name] += await state.in_thread(turn.agent.conclude, state, run.project)
    metrics = await state.in_thread(metrics_of, state, step)
    return _ending(run, +team.done, team.left, metrics)


@dataclass
class _Team:
    run: Run
    step: Step
    run_shard: ShardRunner
    done: Counter[str] = field(default_factory=Counter[str])
    """Lines, by agent."""
    left: int = 0
    at_work: dict[Turn, AgentWork] = field(default_factory=dict[Turn, AgentWork])

    async def work_on_script(self, turns: Sequence[Turn]) -> None:
        state, language, config = self.run.survey.state, self.step.language, self.run.project.config
        # A route, or a `full` shard, may span the script.
        as_one = config.phase(self.step.phase).execution.strategy in ("route", "full")
        windows = await state.in_thread(state.windows, language, turns, as_one=as_one)
        paid = [turn for turn in turns if turn.agent.costs and len(windows) > 1]
        expected = await state.in_thread(state.due_lines, language, paid)
        self._count_in(len(expected))  # So that progress is of the phase, and not of the windows so far.
        # Each window needs enough subflows to keep all workers busy.
        fewest_shards = min(config.prefect.shards_in_flight, config.prefect.max_subflows)
        most_shards = max(fewest_shards, config.prefect.max_subflows // max(1, len(windows)))
        for indexes in windows:
            if len(windows) > 1:
                await state.in_thread(collect_garbage_now)
            self._count_in(-sum(holds(expected, index) for index in indexes))
            lines = await state.in_thread(state.window, language, indexes)
            await self.take_turns(lines, turns, most_shards, is_last=indexes is windows[-1])

    async def take_turns(self, lines: Window, turns: Sequence[Turn], most_shards: int, *, is_last: bool = True) -> None:
        for turn in turns:
            await self._take_turn(lines, turn, most_shards, is_last=is_last)
            if is_last and turn in self.at_work:
                self.at_work.pop(turn).end()
        await self.run.survey.state.in_thread(lines.close)

    async def _take_turn(self, lines: Window, turn: Turn, most_shards: int, *, is_last: bool) -> None:
        run, step, agent, state = self.run, self.step, turn.agent, self.run.survey.state
        work = await state.in_thread(lines.open, turn)
        if agent.costs and step.phase is not Phase.CONTEXT and not run.resources.budget.reached:
            await state.in_thread(state.read_context, [item.unit for item in work.items])
        await state.in_thread(state.expire, work)
        if work.items and isinstance(agent, FreeAgent):
            await state.in_thread(_work_for_free, run, agent, work)
        elif work.items and isinstance(agent, ModelAgent):
            self._count_in(len(work.items))
            if not run.resources.budget.reached:
                await self._work_with_model(await _shards(run, step, agent, work, most_shards), is_last=is_last)
        self.done[agent.name] += sum(item.done for item in work.items)
        self.left += sum(not item.done for item in work.items)

    async def _work_with_model(self, shards: Sequence[Shard], *, is_last: bool) -> None:
        journal, step, agent, work = self.run.journal, self.step, shards[0].agent, shards[0].work
        if work.turn not in self.at_work:
            self.at_work[work.turn] = AgentWork(journal, step, agent.model.model_id, work, more_may_follow=not is_last)
        usage_before = journal.step(step).usage
        failures = await _run_shards(self.run, shards, self.run_shard)
        self.at_work[work.turn].add(work, journal.step(step).usage - usage_before, failed=bool(failures))
        if not failures:
            return
        journal.amend_step(step, failed_shards=[*journal.step(step).failed_shards, *failures])
        did_some = self.done[agent.name] > 0 or any(item.done for item in work.items)
        try:
            _give_up_or_go_on(self.run, step, failures, len(shards), did_some=did_some)
        except ShardsFailed:
            for each in self.at_work.values():
                each.end()
            raise

    def _count_in(self, lines: int) -> None:
        self.run.journal.amend_step(self.step, lines_total=self.run.journal.step(self.step).lines_total + lines)


def _work_for_free(run: Run, agent: FreeAgent, work: Work) -> None:
    results = work.made_by(agent)
    run.store.results.add(agent.result_kind, work.lines.language, agent.name, results)
    work.take(work.items, results)


async def _shards(run: Run, step: Step, agent: ModelAgent, work: Work, most: int) -> list[Shard]:
    config = run.project.config
    execution = config.phase(step.phase).execution
    made = await asyncio.to_thread(cut, work.items, execution, agent.most_lines, most)
    strategy, count = execution.strategy or "auto", len(made.shards)
    message = f"{len(work.items):,} lines in {count} shard{'s' * (count > 1)}, by strategy {strategy}."
    if made.wanted > count:
        message += f" It asks for {made.wanted:,}; neighbours share a subflow to stay within prefect.max_subflows."
    run.journal.log("info", f"{step.phase}_sharded", message, step, execution_strategy=strategy, shard_count=count)
    run.journal.amend_step(step, strategy=strategy, shard_count=run.journal.step(step).shard_count + count)
    language = f" {work.lines.language}" if work.lines.language != step.language else ""
    return [
        Shard(next(run.shard_numbers), f"{step}{language}: {name}", step, agent, work, items)
        for name, items in made.shards
    ]


async def _run_shards(run: Run, shards: Sequence[Shard], run_shard: ShardRunner) -> list[ShardFailure]:
    waiting = iter(shards)
    errors: dict[Shard, ErrorInfo] = {}

    async def take_turns() -> None:
        for shard in waiting:
            if not run.resources.is_stopped(shard.step) and (error := await run_shard(shard)):
                errors[shard] = error

    await together([take_turns() for _ in range(_shards_in_flight(run, shards))])
    return [
        ShardFailure(
            shard=shard.name,
            line_ids=[item.unit.line.line_id for item in shard.undone[:_LINES_NAMED]],
            line_count=len(shard.undone),
            error=errors[shard],
        )
        for shard in shards
        if shard in errors
    ]


def _shards_in_flight(run: Run, shards: Sequence[Shard]) -> int:
    """Small shards need more of themselves to fill the request slots."""
    config, agent = run.project.config, shards[0].agent
    if config.prefect.shard_pool:
        return config.prefect.shards_in_flight
    requests_each = max(1, sum(len(shard.items) for shard in shards) // (len(shards) * agent.most_lines))
    slots = config.slots_at(config.endpoint_for(agent.model))
    return max(config.prefect.shards_in_flight, -(-2 * slots // requests_each))


def _give_up_or_go_on(run: Run, step: Step, failures: Sequence[ShardFailure], shards: int, *, did_some: bool) -> None:
    """A few lost requests must not keep a night's translations from being exported."""
    tripped = run.resources.breaker(step).tripped
    cause, first = tripped.info if tripped else failures[0].error, failures[0]
    lines = some_of(first.line_ids[:3]) + (f" and {first.line_count - 3:,} more" if first.line_count > 3 else "")
    where = (
        f"{len(failures)} of {shards} shards failed; the first is “{first.shard}”, with {lines or 'no lines'} to do."
    )
    if step.phase is Phase.TRANSLATE and did_some and not tripped:
        run.journal.warn(f"{step}: {cause.message} {where}")
        return
    error = ShardsFailed("")
    error.info = cause.model_copy(update={"message": f"{cause.message} {where}"})
    raise error


def _ending(run: Run, done: Counter[str], left: int, metrics: dict[str, float]) -> Ending:
    did = ", ".join(f"{name} {count:,}" for name, count in done.items())
    if left:
        return Ending("stopped", f"{left:,} lines are still to do. {run.resources.why_stopped()}", metrics)
    if done:
        return Ending("completed", f"Lines worked on: {did}.", metrics)
    return Ending("up_to_date", "Nothing to do.", metrics)
