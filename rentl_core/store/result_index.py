"""Results of one agent in one language, in memory."""

from collections.abc import Iterable
from itertools import chain
from operator import attrgetter

from rentl_core.store.rows import Outcome, Result


class ResultIndex:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self.by_key: dict[int, tuple[Result, ...]] = {}
        """Newest first."""
        self._by_input: dict[int, list[Result]] | None = None
        """Oldest first."""
        self.add(results)

    def share(self, results: Iterable[Result]) -> None:
        """From now on, a line with no result of its own gets the newest of these that has its input."""
        self._by_input = {}
        for result in sorted(results, key=attrgetter("run_id", "key")):
            self._by_input.setdefault(result.input_fingerprint, []).append(result)

    def add(self, results: Iterable[Result]) -> None:
        by_key = self.by_key
        for result in results:
            key = result[0]
            by_key[key] = (result, *by_key[key]) if key in by_key else (result,)
            if self._by_input is not None:
                self._by_input.setdefault(result.input_fingerprint, []).append(result)

    def latest(self, key: int, input_fingerprint: int, terms: int) -> Result | None:
        for result in self._open_to(key, input_fingerprint):
            if result.input_fingerprint == input_fingerprint and result.terms_fingerprint == terms:
                return result
        return None

    def latest_done(self, key: int, input_fingerprint: int, terms: int | None = None) -> Result | None:
        """Without `terms`, whatever the glossary said at the time."""
        for result in self._open_to(key, input_fingerprint):
            fits = result.input_fingerprint == input_fingerprint and terms in (None, result.terms_fingerprint)
            if fits and result.outcome == Outcome.DONE:
                return result
        return None

    def _open_to(self, key: int, input_fingerprint: int) -> Iterable[Result]:
        own = self.by_key.get(key, ())
        return chain(own, reversed(self._by_input.get(input_fingerprint, ()))) if self._by_input else own
