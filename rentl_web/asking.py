"""Asks the project's translator for another wording of one line. Only the request's cost is stored."""

import asyncio
from dataclasses import dataclass, replace

from rentl_core.agents.drafts import Item
from rentl_core.agents.model_agent import Wrong
from rentl_core.agents.translator import Translator
from rentl_core.errors import InvalidInput, ModelError
from rentl_core.llm.base import Answer, NoModeMemory, Question
from rentl_core.llm.pool import ModelPool
from rentl_core.llm.pricing import estimate_tokens, price_of
from rentl_core.planning.packing import longest_reply
from rentl_schemas.phases import Phase, Step
from rentl_schemas.plan import Reason
from rentl_schemas.usage import Attempt, Usage
from rentl_web.lines import Lines
from rentl_web.messages import Ask, Quote, Suggestion
from rentl_web.session import Session

_RUN_ID = "editor"
_RETRIES = 1  # Someone is waiting.


@dataclass
class _Request:
    lines: Lines
    agent: Translator
    item: Item
    question: Question
    usage: Usage

    async def reserve(self, worst_case: Usage) -> None:
        """A budget is a run's."""

    async def record(self, attempt: Attempt, reserved: Usage) -> None:
        self.usage += attempt.usage
        if store := self.lines.state.store:
            step = Step(Phase.TRANSLATE, self.lines.language)
            await asyncio.to_thread(store.requests.add, _RUN_ID, step, self.agent.name, 1, attempt)


def quote(session: Session, ask: Ask) -> Quote:
    """Blocks. An estimate; nothing is sent."""
    request = _prepared(session, ask)
    model, question = request.agent.model, request.question
    sent, expected = estimate_tokens(question.system + question.user), question.expected_output_tokens
    price = price_of(model, request.lines.project.config.endpoint_for(model))
    usage = Usage(cost_usd=price.cost(sent, expected)) if price else Usage(unknown_cost_requests=1)
    return Quote(model=model.model_id, tokens=sent + expected, cost=usage.cost_text)


async def suggest(session: Session, ask: Ask) -> Suggestion:
    """Saves go on while the model writes."""
    request = await asyncio.to_thread(_prepared, session, ask)
    project = request.lines.project
    retry = project.config.retry_for(Phase.TRANSLATE)
    retry = retry.model_copy(update={"max_retries": min(retry.max_retries, _RETRIES)})
    pool = ModelPool(project.config, project.environment, NoModeMemory())
    try:
        model = await pool.model(request.agent.model, retry)
        async with model.slot():
            answer = await model.ask(request.question, request)
    finally:
        await pool.aclose()
    return await asyncio.to_thread(_read, session, request, answer)


def _prepared(session: Session, ask: Ask) -> _Request:
    with session.reading() as lines:
        state = lines.state
        agents = (turn.agent for turn in state.teams.turns(Phase.TRANSLATE))
        agent = next((agent for agent in agents if isinstance(agent, Translator)), None)
        if agent is None:
            raise InvalidInput("This project translates with no model.", "Give its translate phase one.")
        # A try of its own is judged as a run's last: an answer that is only doubtful is left to the person.
        item = Item(replace(lines.drafts[lines.place_of(ask.line_id)]), 0, Reason.REDO, tries=1)
        state.read_context([item.unit])
        state.options = state.options.model_copy(update={"instruction": ask.instruction.strip() or None})
        agent.prepare(lines.language_state)
        sizes = {"expected_output_tokens": item.unit.tokens, "max_output_tokens": longest_reply([item], lines.language)}
        return _Request(
            lines, agent, item, agent.question([item], lines.language_state).model_copy(update=sizes), Usage()
        )


def _read(session: Session, request: _Request, answer: Answer) -> Suggestion:
    agent, items, usage = request.agent, [request.item], request.usage
    with session.reading():
        (made,) = agent.read(agent.data_of(answer, items), items, request.lines.language_state)
    if isinstance(made, Wrong):
        raise ModelError(f"The model's answer cannot be used. {made}", f"Its cost was {usage.cost_text}. Ask again.")
    return Suggestion(model=answer.model, tokens=usage.total_tokens, cost=usage.cost_text, text=made.text or "")
