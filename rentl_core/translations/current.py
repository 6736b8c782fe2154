"""Which of a line's stored results a teammate needs. One too many only takes room; one too few is paid for again."""

import json
from collections.abc import Iterable, Sequence

from rentl_core.store.rows import Outcome, StoredResult
from rentl_schemas.phases import Phase

_TRANSLATE = Phase.TRANSLATE.value
_DONE = Outcome.DONE.value


def of_translation(history: Sequence[StoredResult], line: int, terms: int) -> list[StoredResult]:
    """The line's present translation, and all that agents have made of it since. `history` is oldest first."""
    drafts = [each for each in history if each.kind == _TRANSLATE]
    own = [each for each in drafts if each.result.input_fingerprint == line]
    if not own:  # Without any, a free agent may have translated it.
        return [] if drafts else newest(each for each in history if each.result.terms_fingerprint == terms)
    _, _, last = max(own, key=lambda each: (each.result.outcome == _DONE, each.result.terms_fingerprint == terms, each))
    # A redo may have given the same text again, and then the earlier reviews still hold.
    first = next(
        each for each in own if (each.result.text, each.result.terms_fingerprint) == (last.text, last.terms_fingerprint)
    )
    wanted = (terms, last.terms_fingerprint)
    kept = newest(each for each in history if each.row >= first.row and each.result.terms_fingerprint in wanted)
    # First, so that a store which takes them in this order picks the same ones again.
    return sorted(kept, key=lambda each: each not in own)


def of_source(history: Sequence[StoredResult], line: int) -> list[StoredResult]:
    return newest(each for each in history if each.result.input_fingerprint == line)


def newest(history: Iterable[StoredResult]) -> list[StoredResult]:
    """For each question, the last answer; and before it the last good one, if it failed."""
    answers: dict[tuple[str, int, int], list[StoredResult]] = {}
    for each in history:
        if each.result.outcome == _DONE:
            answers[each.question] = [each]
        else:
            good = [earlier for earlier in answers.get(each.question, ()) if earlier.result.outcome == _DONE]
            answers[each.question] = [*good, each]
    return [each for question in sorted(answers) for each in answers[question]]


def passage_of(each: StoredResult) -> str | None:
    """The lines of a passage share one summary, which only one of their results holds."""
    data = each.result.data
    return json.loads(data).get("passage") if data and data.startswith('{"passage":') else None
