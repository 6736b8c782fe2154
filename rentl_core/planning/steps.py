"""Which phases a run has, in which languages."""

from dataclasses import replace

from rentl_core.errors import InvalidInput, RunError, did_you_mean
from rentl_core.project import Project
from rentl_schemas.config import Config
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase, Step, dependencies_of


def steps_of(config: Config, options: RunOptions) -> list[Step]:
    """Each after all that it depends on."""
    for language in options.languages:
        if language not in config.target_languages:
            details = ErrorDetails(field="target_language", provided=language, valid_options=config.target_languages)
            advice = did_you_mean(language, config.target_languages)
            raise InvalidInput(f"{language!r} is not a target language of this project.", advice, details=details)
    if options.instruction and not (options.routes or options.scenes or options.lines):
        advice = "Name them with --line, --scene or --route. For the whole game, put it in the style guide."
        raise InvalidInput("An instruction needs the lines that it is for.", advice)
    languages = list(dict.fromkeys(options.languages or config.target_languages))
    phases = [phase for phase in config.pipeline.enabled if phase.position <= options.last_phase.position]
    source = [Step(phase) for phase in phases if not phase.per_language]
    return source + [Step(phase, language) for language in languages for phase in phases if phase.per_language]


def require_fitting(config: Config, options: RunOptions) -> None:
    """For a run that names its last phase."""
    phase = options.last_phase
    if options.languages and not phase.per_language:
        raise InvalidInput(f"The {phase} phase is the same for all languages.", "Leave out --target-language.")
    if options.output_path and phase is not Phase.EXPORT:
        raise InvalidInput("--output-path needs the export phase.", "Use --phase export.")
    if options.output_path and len(options.languages or config.target_languages) > 1:
        raise InvalidInput("--output-path holds one language.", "Name it with --target-language.")
    if phase not in config.pipeline.enabled:
        listed = any(entry.phase is phase for entry in config.pipeline.phases)
        raise RunError(
            f"The {phase} phase is {'disabled' if listed else 'not in the config'}.",
            "Enable it under [[pipeline.phases]].",
            code="phase_disabled" if listed else "phase_not_configured",
            details=ErrorDetails(field="phase", provided=phase.value),
        )


def with_paths(project: Project, options: RunOptions) -> Project:
    """Blocks. The project as a run with its own `input_path` reads it. Refuses paths that leave the workspace."""
    if options.output_path:
        require_fitting(project.config, options)
        project.resolve(options.output_path, "--output-path")
    if options.input_path:
        return replace(project, input_path=project.resolve(options.input_path, "--input-path"))
    return project


def earlier_steps(config: Config, step: Step) -> dict[Step, bool]:
    """The steps that `step` waits for, each with whether its failure blocks.

    A step that was itself blocked blocks all after it, so edges that a longer path implies are left out.
    """
    edges = {
        Step(edge.earlier, step.language if edge.earlier.per_language else ""): (
            edge.hard or config.phase(edge.earlier).blocks_on_failure
        )
        for edge in dependencies_of(step.phase, config.pipeline.enabled)
    }
    implied: set[Step] = set()
    for earlier in edges:
        for before, blocks_earlier in _all_before(config, earlier).items():
            if before in edges and (not edges[before] or blocks_earlier):
                implied.add(before)
    return {earlier: blocks for earlier, blocks in edges.items() if earlier not in implied}


def _all_before(config: Config, step: Step) -> dict[Step, bool]:
    found: dict[Step, bool] = {}
    for earlier, blocks in earlier_steps(config, step).items():
        for before, blocks_step in {**_all_before(config, earlier), earlier: blocks}.items():
            found[before] = found.get(before, False) or blocks_step
    return found
