"""All but its results that a line's state follows from. Whatever new thing an agent judges a line by must join it."""

from collections.abc import Collection, Sequence
from functools import cache
from importlib.metadata import version

from rentl_core.agents.base import Turn
from rentl_core.agents.drafts import Unit
from rentl_core.agents.setup import Setup
from rentl_core.fingerprints import fingerprint
from rentl_core.knowledge.matching import TermIndex
from rentl_core.markup.base import Markup
from rentl_schemas.lines import LineKind


def of_lines(units: Sequence[Unit], twins: Collection[int]) -> list[int]:
    """The part that all languages share. `twins` holds the indexes of the lines that have one."""
    return [
        unit.fingerprint
        ^ _shape(unit.markup, unit.line.kind, unit.line.encoding, unit.line.only_languages, unit.index in twins)
        for unit in units
    ]


def in_language(
    units: Sequence[Unit], shared: Sequence[int], setup: Setup, language: str, turns: Sequence[Turn], terms: TermIndex
) -> list[int]:
    team = _of_team(setup, language, turns)
    bases = [basis ^ team for basis in shared]
    corrections = setup.corrections.get(language, {})
    spelt = {id(term): term.model_dump_json(exclude_defaults=True) for term in setup.knowledge.terms}
    for unit in units if language else ():
        if (existing := unit.line.existing) and language in existing:
            bases[unit.index] = fingerprint(bases[unit.index], "in the file", existing[language])
        if corrected := corrections.get(unit.key):
            bases[unit.index] = fingerprint(bases[unit.index], corrected.model_dump_json())
        if not terms.is_empty and (matched := terms.matches(unit.plain, unit.line.speaker)):
            bases[unit.index] = fingerprint(bases[unit.index], *(spelt[id(term)] for term in matched))
    return bases


def _of_team(setup: Setup, language: str, turns: Sequence[Turn]) -> int:
    config = setup.config
    return fingerprint(
        _release(),
        *(f"{turn.agent.name} {type(turn.agent)} {turn.agent.recipe(language)}" for turn in turns),
        setup.checks.model_dump_json() if language else None,
        config.quality.edit_from,
        config.project.formats.model_dump_json(),
    )


@cache
def _release() -> str:
    return version("rentl-flows")


@cache
def _shape(
    markup: Markup, kind: LineKind, encoding: str | None, only_languages: tuple[str, ...] | None, has_twins: bool
) -> int:
    dialect = f"{type(markup)} {markup.rules} {markup.escapes} {sorted(markup.traits)}"
    return fingerprint(dialect, kind, encoding, f"{only_languages}", has_twins)
