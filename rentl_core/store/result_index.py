"""The stored results of one agent in one language, in memory."""

from collections.abc import Iterable, Mapping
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

    def share(self) -> None:
        """From now on, a line with no result of its own gets the newest of any line with its input, retired or not."""
        if self._by_input is None:
            self._by_input = {}
            oldest_first = (result for results in self.by_key.values() for result in reversed(results))
            for result in sorted(oldest_first, key=attrgetter("run_id", "key")):
                self._by_input.setdefault(result.input_fingerprint, []).append(result)

    def has_seen(self, key: int, input_fingerprint: int) -> bool:
        return key in self.by_key or input_fingerprint in (self._by_input or ())

    def add(self, results: Iterable[Result]) -> None:
        by_key = self.by_key
        for result in results:
            key = result[0]
            by_key[key] = (result, *by_key[key]) if key in by_key else (result,)
            if self._by_input is not None:
                self._by_input.setdefault(result.input_fingerprint, []).append(result)

    def inherit(self, donors: Mapping[int, int]) -> None:
        """Gives each of these lines the results of its donor, as the store does when the script is saved."""
        given = [result._replace(key=key) for key, donor in donors.items() for result in self.by_key.get(donor, ())]
        self.add(reversed(given))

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
