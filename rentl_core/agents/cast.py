"""`cast_and_terms`: who speaks, and which words keep coming back."""

from collections import Counter
from collections.abc import Sequence

from rentl_core.agents.base import LanguageView, ScriptView
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.local import FreeAgent
from rentl_core.batching import batches
from rentl_core.fingerprints import fingerprint
from rentl_core.indexed_script import has_words
from rentl_core.knowledge.recurring import recurring_terms
from rentl_core.project import Project
from rentl_core.store.rows import Result
from rentl_schemas.base import Record
from rentl_schemas.phases import Phase

_NAME = "cast_and_terms"
_MOST_SPEAKERS = 300
_MOST_TERMS = 400
_LINES_PER_TERM = 10


class Cast(Record):
    """Each with the number of times that it occurs, most frequent first."""

    script_fingerprint: int
    speakers: list[tuple[str, int]]
    terms: list[tuple[str, int]]


class CastAndTerms(FreeAgent):
    """Lists the speakers and the recurring terms of the whole script, for the run's artifacts and the curator."""

    phase = Phase.CONTEXT
    works_on_script = False

    def conclude(self, state: ScriptView, project: Project) -> int:
        if state.store is None or (cast := current_cast(state)) == stored_cast(state):
            return 0
        state.store.casts.put(_NAME, cast.model_dump_json())
        return len(state.units)

    def recipe(self, language: str) -> int:
        return 1

    def input_fingerprint(self, draft: Draft) -> int | None:
        return None

    def make(self, items: Sequence[Item], lines: LanguageView) -> list[Made]:
        return []

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        """It has no results per line."""


def stored_cast(state: ScriptView) -> Cast | None:
    stored = state.store.casts.get(_NAME) if state.store else None
    return Cast.model_validate_json(stored) if stored else None


def current_cast(state: ScriptView) -> Cast:
    stored = stored_cast(state)
    script_fingerprint = _script_fingerprint(state)
    if stored and stored.script_fingerprint == script_fingerprint:
        return stored
    speakers = Counter(traits.speaker for traits in state.script.traits if traits.speaker)
    texts = list(filter(has_words, state.script.plain))
    most = min(_MOST_TERMS, 20 + len(texts) // _LINES_PER_TERM)
    terms = recurring_terms(texts, state.setup.config.source_language, most)
    return Cast(
        script_fingerprint=script_fingerprint,
        speakers=[(name, count) for name, count in speakers.most_common(_MOST_SPEAKERS) if name],
        terms=[(term, count) for term, count in terms if term not in speakers],
    )


def _script_fingerprint(state: ScriptView) -> int:
    # In pieces, since a million strings at once take 150 MB. Joined as `fingerprint` joins, they give the same.
    return fingerprint(*("\0".join(map(str, batch)) for batch in batches(state.script.fingerprints, 10_000)))
