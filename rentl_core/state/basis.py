"""All but its results that a line's state follows from. Whatever new thing an agent judges a line by must join it."""

from array import array
from collections.abc import Collection, Sequence
from functools import cache
from importlib.metadata import version
from itertools import compress, count
from operator import attrgetter

from rentl_core.agents.base import Turn
from rentl_core.agents.setup import Setup
from rentl_core.fingerprints import fingerprint
from rentl_core.indexed_script import IndexedScript
from rentl_core.knowledge.matching import TermIndex
from rentl_core.markup.base import markup_for
from rentl_core.state.units import Units
from rentl_schemas.lines import LineKind

_Shape = tuple[str, LineKind, str | None, tuple[str, ...] | None]
_shape_of = attrgetter("markup", "kind", "encoding", "only_languages")


def of_lines(script: IndexedScript, markup_patterns: tuple[str, ...], twins: Collection[int]) -> Sequence[int]:
    """The part that all languages share. `twins` holds the indexes of the lines that have one."""

    @cache
    def of_shape(shape: _Shape, has_twins: bool = False) -> int:
        name, kind, encoding, only_languages = shape
        markup = markup_for(name, markup_patterns)
        dialect = f"{type(markup)} {markup.rules} {markup.escapes} {sorted(markup.traits)}"
        return fingerprint(dialect, kind, encoding, f"{only_languages}", has_twins)

    shapes = script.by_traits(lambda traits: of_shape(_shape_of(traits)))
    bases = array("q", map(int.__xor__, script.fingerprints, shapes))
    for index in twins:
        bases[index] = script.fingerprints[index] ^ of_shape(_shape_of(script.traits[index]), has_twins=True)
    return bases


def in_language(
    units: Units, shared: Sequence[int], setup: Setup, language: str, turns: Sequence[Turn], terms: TermIndex
) -> Sequence[int]:
    bases, script = array("q", map(_of_team(setup, language, turns).__xor__, shared)), units.script
    if not language:
        return bases
    for index in compress(count(), script.by_traits(attrgetter("has_translations"))):
        if (existing := script.line(index).existing) and language in existing:
            bases[index] = fingerprint(bases[index], "in the file", existing[language])
    if corrections := setup.corrections.get(language):
        for index in compress(count(), map(corrections.__contains__, units.keys)):
            bases[index] = fingerprint(bases[index], corrections[units.keys[index]].model_dump_json())
    spelt = {id(term): term.model_dump_json(exclude_defaults=True) for term in setup.knowledge.terms}
    for index, plain in enumerate(() if terms.is_empty else script.plain):
        if matched := terms.matches(plain, script.traits[index].speaker):
            bases[index] = fingerprint(bases[index], *(spelt[id(term)] for term in matched))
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
