"""What a run would do and cost. It takes the run's own walk through the boards, and sends nothing."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from rentl_core.agents.local import FreeAgent
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.ledger.board import Work
from rentl_core.ledger.drafts import Item
from rentl_core.ledger.ledger import Ledger
from rentl_core.ledger.selection import select
from rentl_core.llm.pricing import estimate_tokens, price_of
from rentl_core.planning.packing import pack, source_tokens
from rentl_core.planning.sharding import cut, require_routes
from rentl_core.planning.steps import steps_of
from rentl_core.survey import Survey
from rentl_schemas.phases import Phase, Step
from rentl_schemas.plan import AgentPlan, Plan, Reason

_REQUESTS_SAMPLED = 20
_MOST_IN_VIEW = 30_000
"""SQLite takes 32,766 values in a statement."""
_LINES_PER_EDIT = 10
"""A guess, until the new lines have been reviewed."""


def make_plan(survey: Survey) -> Plan:
    """Blocks."""
    ledger = survey.ledger
    steps = steps_of(ledger.setup.config, ledger.options)
    require_routes(ledger.setup.config, survey.lines)
    select(ledger, survey.occurrences)
    _narrow_context(ledger)
    agents = [plan for step in steps for plan in _plans(ledger, step)]
    costs = [plan.cost_usd for plan in agents if plan.requests]
    return Plan(
        script=survey.changes,
        agents=agents,
        requests=sum(plan.requests for plan in agents),
        total_tokens=sum(plan.input_tokens + plan.output_tokens for plan in agents),
        cost_usd=None if None in costs else sum(cost or 0 for cost in costs),
    )


def _narrow_context(ledger: Ledger) -> None:
    """Without a redo, context is bought only in scenes with a line to translate, so the others need not be read."""
    scenes = {unit.line.scene_id for unit in ledger.units if unit.needed}
    units = [unit for unit in ledger.units if unit.line.scene_id in scenes]
    if ledger.options.redo == "nothing" and len(units) <= _MOST_IN_VIEW:
        ledger.in_view = units


def _plans(ledger: Ledger, step: Step) -> Iterator[AgentPlan]:
    planned: set[str] = set()
    for seat in ledger.teams.seats(step.phase):
        agent = seat.agent
        if isinstance(agent, FreeAgent) and step.language:
            # What the checks find decides what the editor is paid for, so a plan runs them too, and stores nothing.
            work = ledger.board(step.language).open(seat)
            work.take(work.items, agent.results(work))
        if not isinstance(agent, ModelAgent):
            continue
        for board in agent.boards(ledger, step.language):
            work = board.open(seat)
            is_first_round = agent.name not in planned or not agent.works_on_script
            expected = _expected(work) if is_first_round else []
            if is_first_round or work.items:
                yield _plan(agent, work, expected)
            board.close(as_forecast=True)
        planned.add(agent.name)


def _expected(work: Work) -> list[Item]:
    """Lines that will be due once earlier agents have answered."""
    phase, drafts = work.seat.phase, work.board.drafts
    if not phase.per_language:
        return []
    due = {item.draft for item in work.items}
    if phase is Phase.EDIT:
        waiting = [draft for draft in drafts if draft.forecast][_LINES_PER_EDIT // 2 :: _LINES_PER_EDIT]
    else:
        waiting = [draft for draft in drafts if draft.forecast and draft.awaited]
    return [Item(draft, 0, draft.forecast or Reason.NEW) for draft in waiting if draft not in due]


def _plan(agent: ModelAgent, work: Work, expected: Sequence[Item]) -> AgentPlan:
    config = agent.setup.config
    items = sorted([*work.items, *expected], key=lambda item: item.unit.index)
    shards = cut(items, config.phase(agent.phase).execution, agent.most_lines, config.prefect.max_subflows).shards
    requests = [request for _, shard in shards for request in pack(shard, agent)]
    input_tokens = _prompt_tokens(agent, work, requests) + (source_tokens(expected) if agent.phase.per_language else 0)
    output_tokens = round(agent.reply_share * source_tokens(items))
    price = price_of(agent.model, config.endpoint_for(agent.model)) if requests else None
    return AgentPlan(
        phase=agent.phase,
        target_language=work.board.language or None,
        agent=agent.name,
        model=agent.model.model_id,
        to_do=dict(Counter(item.reason for item in items)),
        held_back=dict(work.held_back),
        is_forecast=bool(expected),
        requests=len(requests),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost_usd=price.cost(input_tokens, output_tokens) if price else None,
    )


def _prompt_tokens(agent: ModelAgent, work: Work, requests: Sequence[Sequence[Item]]) -> int:
    sample = requests[:: max(1, len(requests) // _REQUESTS_SAMPLED)]
    questions = (agent.question(request, work.board) for request in sample)
    tokens = sum(estimate_tokens(asked.system + asked.user + json.dumps(asked.reply_schema)) for asked in questions)
    return tokens * len(requests) // len(sample) if sample else 0
