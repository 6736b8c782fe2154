"""What a run would do and cost. It takes the run's own walk, and sends nothing."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from rentl_core.agents.cast import is_estimated
from rentl_core.agents.checker import Checker
from rentl_core.agents.drafts import Draft, Item
from rentl_core.agents.local import FreeAgent
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.llm.pricing import estimate_tokens, price_of
from rentl_core.planning.packing import pack, source_tokens
from rentl_core.planning.sampling import CheckSample
from rentl_core.planning.sharding import cut, require_routes
from rentl_core.planning.steps import steps_of
from rentl_core.planning.views import View, select_and_narrow
from rentl_core.state.language import Work
from rentl_core.state.script import ScriptState
from rentl_core.state.selection import select
from rentl_core.survey import Survey
from rentl_schemas.phases import Phase, Step
from rentl_schemas.plan import AgentPlan, Plan, Reason

_REQUESTS_SAMPLED = 20
_ROW_NUMBER_TOKENS = 3
_LINES_PER_EDIT = 10
"""A guess, until the new lines have been reviewed."""


def make_plan(survey: Survey, *, exact: bool = False) -> Plan:
    """Blocks. An `exact` plan walks and checks every line, however many there are."""
    state = survey.state
    steps = steps_of(state.setup.config, state.options)
    require_routes(state.setup.config, survey.lines)
    state.may_sample = not exact
    views: dict[str, View] = {}
    if exact:
        select(state, survey.occurrences)
    else:
        views = select_and_narrow(state, survey.occurrences)
    samples: defaultdict[str, CheckSample] = defaultdict(CheckSample)
    for language in {step.language for step in steps if step.phase in (Phase.QA, Phase.EDIT)} & views.keys():
        drafts = state.lines(language).drafts
        samples[language].unchecked += (drafts[unit.index] for unit in views[language].unchecked if unit.selected)
    agents = [plan for step in steps for plan in _plans(state, step, views.get(step.language), samples[step.language])]
    costs = [plan.cost_usd for plan in agents if plan.requests]
    return Plan(
        script=survey.changes,
        agents=agents,
        requests=sum(plan.requests for plan in agents),
        total_tokens=sum(plan.input_tokens + plan.output_tokens for plan in agents),
        cost_usd=None if None in costs else sum(cost or 0 for cost in costs),
        unchecked_lines=sum(len(sample.unchecked) for sample in samples.values()),
    )


def _plans(state: ScriptState, step: Step, view: View | None, sample: CheckSample) -> Iterator[AgentPlan]:
    planned: set[str] = set()
    for turn in state.teams.turns(step.phase):
        agent = turn.agent
        if isinstance(agent, FreeAgent) and step.language:
            # What the checks find decides what the editor is paid for, so a plan runs them too, and stores nothing.
            work = state.lines(step.language).open(turn)
            if isinstance(agent, Checker) and state.may_sample:
                sample.thin(work)
            work.take(work.items, work.made_by(agent))
        if not isinstance(agent, ModelAgent):
            continue
        for lines in state.lines_for(turn, step.language):
            work = lines.open(turn)
            if view and agent.works_on_script:
                work.hold_back_outdated(view.outdated(work))
            is_first_round = agent.name not in planned or not agent.works_on_script
            expected = _expected(work, sample) if is_first_round else []
            if view and step.phase is Phase.QA:
                expected += (_out_of_view(lines.drafts[unit.index]) for unit in view.unreviewed(work))
            if is_first_round or work.items:
                yield _plan(agent, work, expected)
            lines.close(as_forecast=True)
        planned.add(agent.name)


def _out_of_view(draft: Draft) -> Item:
    draft.forecast = Reason.NEW
    return Item(draft, 0, draft.forecast)


def _expected(work: Work, sample: CheckSample) -> list[Item]:
    """Lines that will be due once earlier agents have answered."""
    phase, drafts = work.turn.phase, work.lines.drafts
    if not phase.per_language:
        return []
    if phase is Phase.EDIT:
        waiting = [draft for draft in drafts if draft.forecast][_LINES_PER_EDIT // 2 :: _LINES_PER_EDIT]
        waiting += sample.likely_edits(work)
    else:
        waiting = [draft for draft in drafts if draft.forecast and draft.awaited]
    due = {item.draft for item in work.items} if waiting else set[Draft]()
    return [Item(draft, 0, draft.forecast or Reason.NEW) for draft in waiting if draft not in due]


def _plan(agent: ModelAgent, work: Work, expected: Sequence[Item]) -> AgentPlan:
    config = agent.setup.config
    items = sorted([*work.items, *expected], key=attrgetter("draft.unit.index"))
    shards = cut(items, config.phase(agent.phase).execution, agent.most_lines, config.prefect.max_subflows).shards
    requests = [request for _, shard in shards for request in pack(shard, agent)]
    # The prompts cannot show the translations of expected lines yet.
    input_tokens = _prompt_tokens(agent, work, requests) + _translation_tokens(expected)
    writes_lines = agent.phase in (Phase.TRANSLATE, Phase.EDIT)
    output_tokens = round(agent.reply_share * (_translation_tokens if writes_lines else source_tokens)(items))
    price = price_of(agent.model, config.endpoint_for(agent.model)) if requests else None
    return AgentPlan(
        phase=agent.phase,
        target_language=work.lines.language or None,
        agent=agent.name,
        model=agent.model.model_id,
        to_do=dict(Counter(map(attrgetter("reason"), items))),
        held_back=dict(work.held_back),
        is_forecast=bool(expected) or (bool(items) and not agent.works_on_script and is_estimated(work.lines.state)),
        requests=len(requests),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost_usd=price.cost(input_tokens, output_tokens) if price else None,
    )


def _translation_tokens(items: Sequence[Item]) -> int:
    """Each is taken to be as long as its source, in a row with a number and a line break."""
    return sum([item.unit.tokens for item in items]) + _ROW_NUMBER_TOKENS * len(items)


def _prompt_tokens(agent: ModelAgent, work: Work, requests: Sequence[Sequence[Item]]) -> int:
    sample = requests[:: max(1, len(requests) // _REQUESTS_SAMPLED)]
    questions = (agent.question(request, work.lines) for request in sample)
    tokens = sum(estimate_tokens(asked.system + asked.user + json.dumps(asked.reply_schema)) for asked in questions)
    return tokens * len(requests) // len(sample) if sample else 0
