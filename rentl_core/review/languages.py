from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.project import Project


def chosen_language(project: Project, given: str | None) -> str:
    """The target language as the config spells it. It need not be given where there is only one."""
    targets = project.config.target_languages
    if given is None and len(targets) > 1:
        raise InvalidInput("The project has several target languages.", f"Name one with -t: {', '.join(targets)}.")
    for target in targets:
        if given is None or given.casefold() == target.casefold():
            return target
    raise InvalidInput(f"{given!r} is not a target language of this project.", did_you_mean(given or "", targets))
