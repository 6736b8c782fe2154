"""What a run would do and cost. It passes the due lines by the agents as a run does, and sends nothing."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter

from rentl_core.agents.base import Turn
from rentl_core.agents.drafts import Draft, Item
from rentl_core.agents.local import FreeAgent
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.knowledge.scripts import scripts_of
from rentl_core.llm.pricing import estimate_tokens, price_of
from rentl_core.planning.packing import pack, source_tokens
from rentl_core.planning.sharding import cut, require_routes
from rentl_core.planning.steps import steps_of
from rentl_core.state.script import ScriptState
from rentl_core.state.selection import select_by_name, select_by_work
from rentl_core.state.window import Window, Work
from rentl_core.survey import Survey
from rentl_schemas.phases import Phase
from rentl_schemas.plan import AgentPlan, Plan, Reason

_REQUESTS_SAMPLED = 20
_ROW_NUMBER_TOKENS = 3
_LINES_PER_EDIT = 10
"""A guess, until the new lines have been reviewed."""
_TOKENS_PER_LATIN_TOKEN = {"Hira": 1.6, "Hang": 1.6, "Hani": 1.25, "Cyrl": 2.2}
"""By script, as `estimate_tokens` counts people's translations of Ren'Py's sample games."""


def make_plan(survey: Survey, *, exact: bool = False) -> Plan:
    """Blocks. An `exact` plan works every line's state out again from its results."""
    state = survey.state
    steps = steps_of(state.setup.config, state.options)
    require_routes(state.setup.config, state.script)
    state.trusts_stored_states = not exact
    select_by_name(state)
    select_by_work(state)
    agents: list[AgentPlan] = []
    for language, group in groupby(steps, attrgetter("language")):
        turns = [turn for step in group for turn in state.teams.turns(step.phase)]
        agents += _plans(state, language, turns)
    costs = [plan.cost_usd for plan in agents if plan.requests]
    return Plan(
        script=survey.changes,
        agents=agents,
        requests=sum(plan.requests for plan in agents),
        total_tokens=sum(plan.input_tokens + plan.output_tokens for plan in agents),
        cost_usd=None if None in costs else sum(cost or 0 for cost in costs),
    )


def _plans(state: ScriptState, language: str, turns: Sequence[Turn]) -> Iterator[AgentPlan]:
    windows = state.windows(language, turns) or [()]
    parts: defaultdict[Turn, list[AgentPlan]] = defaultdict(list)
    for indexes in windows:
        for turn, plan in _plans_in(state, state.window(language, indexes), turns):
            parts[turn].append(plan)
    planned: set[str] = set()
    for turn in turns:
        if not isinstance(agent := turn.agent, ModelAgent):
            continue
        if not agent.works_on_script:
            yield from (_plan(state, agent, lines.open(turn), []) for lines in state.own_windows(turn))
        elif (plan := _sum_of(parts[turn])).to_do or agent.name not in planned:
            outside = state.held_back_outside(language, turn, chain.from_iterable(windows))
            yield plan.model_copy(update={"held_back": dict(Counter(plan.held_back) + outside)})
        planned.add(agent.name)


def _plans_in(state: ScriptState, lines: Window, turns: Sequence[Turn]) -> Iterator[tuple[Turn, AgentPlan]]:
    planned: set[str] = set()
    for turn in turns:
        agent = turn.agent
        if isinstance(agent, FreeAgent) and lines.language:
            # What the checks find decides what the editor is paid for, so a plan runs them too, and stores nothing.
            work = lines.open(turn)
            work.take(work.items, work.made_by(agent))
        elif isinstance(agent, ModelAgent) and agent.works_on_script:
            work = lines.open(turn)
            yield turn, _plan(state, agent, work, [] if agent.name in planned else _expected(work))
            lines.close(as_forecast=True)
            planned.add(agent.name)
    lines.close()


def _sum_of(plans: Sequence[AgentPlan]) -> AgentPlan:
    """One agent's, over several windows."""
    whole = plans[0].model_dump()
    for plan in plans[1:]:
        for name, part in plan:
            if isinstance(part, dict):
                whole[name] = dict(Counter[str](whole[name]) + Counter[str](getattr(plan, name)))
            elif isinstance(part, bool):
                whole[name] |= part
            elif isinstance(part, int | float):
                whole[name] = (whole[name] or 0) + part
    return AgentPlan.model_validate(whole)


def _expected(work: Work) -> list[Item]:
    """Lines that will be due once earlier agents have answered."""
    phase, drafts = work.turn.phase, work.lines.in_window
    if not phase.per_language:
        return []
    if phase is Phase.EDIT:
        waiting = [draft for draft in drafts if draft.forecast][_LINES_PER_EDIT // 2 :: _LINES_PER_EDIT]
    else:
        waiting = [draft for draft in drafts if draft.forecast and draft.awaited]
    due = {item.draft for item in work.items} if waiting else set[Draft]()
    return [Item(draft, 0, draft.forecast or Reason.NEW) for draft in waiting if draft not in due]


def _plan(state: ScriptState, agent: ModelAgent, work: Work, expected: Sequence[Item]) -> AgentPlan:
    config = agent.setup.config
    items = sorted([*work.items, *expected], key=attrgetter("draft.unit.index"))
    shards = cut(items, config.phase(agent.phase).execution, agent.most_lines, config.prefect.max_subflows).shards
    requests = [request for _, shard in shards for request in pack(shard, agent)]
    # The prompts cannot show the translations of expected lines yet.
    growth = _length_in(work.lines.language or config.source_language) / _length_in(config.source_language)
    input_tokens = _prompt_tokens(state, agent, work, requests) + _translation_tokens(expected, growth)
    writes_lines = agent.phase in (Phase.TRANSLATE, Phase.EDIT)
    reply_tokens = _translation_tokens(items, growth) if writes_lines else source_tokens(items)
    output_tokens = round(agent.reply_share * reply_tokens)
    price = price_of(agent.model, config.endpoint_for(agent.model)) if requests else None
    return AgentPlan(
        phase=agent.phase,
        target_language=work.lines.language or None,
        agent=agent.name,
        model=agent.model.model_id,
        to_do=dict(Counter(map(attrgetter("reason"), items))),
        held_back=dict(work.held_back),
        is_forecast=bool(expected),
        requests=len(requests),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost_usd=price.cost(input_tokens, output_tokens) if price else None,
    )


def _length_in(language: str) -> float:
    return max(_TOKENS_PER_LATIN_TOKEN.get(script, 1) for script in scripts_of(language))


def _translation_tokens(items: Sequence[Item], growth: float) -> int:
    """Each is in a row with a number and a line break."""
    return round(growth * sum([item.unit.tokens for item in items])) + _ROW_NUMBER_TOKENS * len(items)


def _prompt_tokens(state: ScriptState, agent: ModelAgent, work: Work, requests: Sequence[Sequence[Item]]) -> int:
    sample = requests[:: max(1, len(requests) // _REQUESTS_SAMPLED)]
    if agent.phase is not Phase.CONTEXT:
        state.read_context([item.unit for request in sample for item in request])
    questions = (agent.expected_question(request, work.lines) for request in sample)
    tokens = sum(estimate_tokens(asked.prompt + json.dumps(asked.reply_schema)) for asked in questions)
    return tokens * len(requests) // len(sample) if sample else 0
