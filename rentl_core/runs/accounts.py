"""A run's tokens and cost, by phase, language and model."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from rentl_core.store.rows import Spending
from rentl_schemas.reports import ModelUsage, PhaseCost, PhaseDuration, PhaseUsage, RunReport
from rentl_schemas.usage import Usage

_Key = TypeVar("_Key", bound=Hashable)


def with_accounts(report: RunReport, spending: Sequence[Spending]) -> dict[str, object]:
    """The report's fields that follow from the run's requests."""
    spending = sorted(spending, key=lambda group: (group.phase.position, group.language, group.model))
    total = _sum(spending)
    failed = _sum(group for group in spending if group.failed)
    retried = _sum(group for group in spending if group.is_retry and not group.failed)
    by_language = _by(spending, lambda group: group.language)
    return {
        "token_usage": total if spending else None,
        "total_cost_usd": total.cost_usd,
        "token_usage_by_phase": [
            PhaseUsage(phase=phase, target_language=language or None, **usage.model_dump())
            for (phase, language), usage in _by(spending, lambda group: (group.phase, group.language)).items()
        ],
        "token_usage_by_model": [
            ModelUsage(phase=phase, target_language=language or None, model=model, **usage.model_dump())
            for (phase, language, model), usage in _by(spending, lambda g: (g.phase, g.language, g.model)).items()
        ],
        "cost_by_phase": [
            PhaseCost(phase=phase, cost_usd=usage.cost_usd)
            for phase, usage in _by(spending, lambda group: group.phase).items()
        ],
        "phase_durations_s": [
            PhaseDuration(
                phase=step.phase,
                target_language=step.target_language,
                duration_s=(step.completed_at - step.started_at).total_seconds(),
            )
            for step in report.steps
            if step.started_at and step.completed_at
        ],
        "tokens_failed": failed,
        "tokens_retried": retried,
        "waste_ratio": (failed.total_tokens + retried.total_tokens) / (total.total_tokens or 1),
        "languages": [
            language.model_copy(update={"usage": by_language.get(language.target_language, Usage())})
            for language in report.languages
        ],
    }


def _sum(spending: Iterable[Spending]) -> Usage:
    return sum((group.usage for group in spending), Usage())


def _by(spending: Sequence[Spending], key: Callable[[Spending], _Key]) -> dict[_Key, Usage]:
    sums: dict[_Key, Usage] = {}
    for group in spending:
        sums[key(group)] = sums.get(key(group), Usage()) + group.usage
    return sums
