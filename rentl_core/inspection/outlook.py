"""The next run's plan, with what else the user should hear before paying for it."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext

from rentl_core.config.outside import outside_of
from rentl_core.errors import RentlError
from rentl_core.execution.budget import limits_of
from rentl_core.importing.earlier import require_nothing_to_import
from rentl_core.phases.ingest import require_most_lines
from rentl_core.phases.own_output import require_source_text, signs_of_a_translation
from rentl_core.planning.forecast import make_plan
from rentl_core.planning.steps import steps_of
from rentl_core.project import Project
from rentl_core.survey import survey
from rentl_schemas.config.operations import BudgetConfig
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Plan

WOULD_STOP = "A run would stop."


class Outlook(Plan):
    """The data of `plan --json`."""

    budget: BudgetConfig
    within_budget: bool | None
    """None without a budget, or where the cost that it limits is unknown."""
    warnings: list[str]
    outside: list[str]
    """What the project reads, writes, sends and runs outside its folder."""


def outlook(project: Project, options: RunOptions, *, exact: bool = False) -> Outlook:
    """Blocks. It writes nothing and needs no key."""
    steps_of(project.config, options)  # Refuses an unknown language before the script is read.
    surveyed = survey(project, options)
    with surveyed.state.store or nullcontext():
        plan = make_plan(surveyed, exact=exact)
    warnings = [
        *project.notices,
        *_refusal(lambda: require_nothing_to_import(project, options)),
        *_refusal(lambda: require_most_lines(surveyed)),
        *_refusal(lambda: require_source_text(surveyed)),
        *surveyed.warnings,
        *signs_of_a_translation(project, surveyed),
    ]
    warnings += surveyed.people.warnings(surveyed.state.languages)
    budget = limits_of(project.config, options)
    outside = outside_of(project).actions
    return Outlook(**dict(plan), budget=budget, within_budget=_fits(plan, budget), warnings=warnings, outside=outside)


def _refusal(guard: Callable[[], None]) -> Iterator[str]:
    try:
        guard()
    except RentlError as error:
        yield f"{WOULD_STOP} {error.info}"


def _fits(plan: Plan, budget: BudgetConfig) -> bool | None:
    pairs = ((plan.total_tokens, budget.max_tokens), (plan.cost_usd, budget.max_cost_usd))
    fits = [None if amount is None else amount <= limit for amount, limit in pairs if limit is not None]
    if False in fits:
        return False
    return True if fits and None not in fits else None


def embedded_model_needed(project: Project, options: RunOptions) -> str | None:
    """Blocks. The id of the embedded model, if this machine is about to translate with it."""
    config = project.config
    if config.prefect.shard_pool or all(step.phase is not Phase.TRANSLATE for step in steps_of(config, options)):
        return None
    model = config.model_for(Phase.TRANSLATE)
    if model is None or config.endpoint_for(model).kind != "embedded":
        return None
    try:
        agents = outlook(project, options.model_copy(update={"last_phase": Phase.TRANSLATE})).agents
    except RentlError:  # Ingest will say what is wrong, unless the game's engine has yet to write the script.
        return model.model_id if "engine" in config.project.formats.options else None
    return model.model_id if any(each.phase is Phase.TRANSLATE and each.requests for each in agents) else None
