"""What `rentl explain` prints."""

from collections.abc import Iterable, Iterator

from rich.padding import Padding
from rich.table import Table

from rentl_cli.output import console
from rentl_core.config.describing import settings_of
from rentl_core.config.phase_guide import GUIDES
from rentl_schemas.config.pipeline import ExecutionConfig, PhaseConfig
from rentl_schemas.phases import Phase, dependencies_of


def show_phases() -> None:
    _section("Phases, in order", [(phase.value, GUIDES[phase].purpose) for phase in Phase])
    console().print("\nFrom translate on, each language goes its own way. `rentl explain PHASE` tells more.")


def show_phase(phase: Phase) -> None:
    guide = GUIDES[phase]
    out = console()
    out.print(phase.value, style="bold")
    out.print(f"{guide.purpose}{' It runs once for each target language.' if phase.per_language else ''}")
    _section("\nInputs", [(guide.inputs,)])
    _section("\nOutputs", [(guide.outputs,)])
    _section("\nPrerequisites", list(_prerequisites(phase)))
    free = [(name, f"{work} (no model; on by default)") for name, work in guide.free_agents.items()]
    if phase.has_agents:
        _section("\nAgents", [*guide.model_agents.items(), *guide.alternatives.items(), *free])
    _section("\nOptions, in its [[pipeline.phases]] entry", list(_options(phase)))
    if guide.tables:
        out.print(f"\nSee also {', '.join(f'[{table}]' for table in guide.tables)} in rentl.toml.")


def _prerequisites(phase: Phase) -> Iterator[tuple[str, str]]:
    for edge in dependencies_of(phase):
        if edge.hard:
            yield edge.earlier.value, "must be enabled and succeed"
        else:
            effect = "blocks" if PhaseConfig(phase=edge.earlier).blocks_on_failure else "does not block"
            yield edge.earlier.value, f"is waited for if it is enabled; by default, its failure {effect} {phase}"


def _options(phase: Phase) -> Iterator[tuple[str, str]]:
    for setting in settings_of(PhaseConfig):
        if setting.key not in ("phase", "execution") and (phase.has_agents or setting.key in ("enabled", "retry")):
            yield setting.key, setting.meaning
    for setting in settings_of(ExecutionConfig) if phase.has_agents else ():
        yield f"execution.{setting.key}", setting.meaning


def _section(title: str, rows: Iterable[tuple[str, ...]]) -> None:
    table = Table.grid(padding=(0, 2))
    for row in list(rows) or [("None.",)]:
        table.add_row(*row)
    console().print(title, style="bold")
    console().print(Padding(table, (0, 2), expand=False))
