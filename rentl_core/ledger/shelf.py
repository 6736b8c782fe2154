"""The stored results of one agent in one language, in memory."""

from collections.abc import Iterable, Mapping

from rentl_core.store.rows import Outcome, Result


class Shelf:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self.by_key: dict[int, tuple[Result, ...]] = {}
        """Newest first."""
        self.add(results)

    def add(self, results: Iterable[Result]) -> None:
        by_key = self.by_key
        for result in results:
            key = result[0]
            by_key[key] = (result, *by_key[key]) if key in by_key else (result,)

    def inherit(self, donors: Mapping[int, int]) -> None:
        """Gives each of these lines the results of its donor, as the store does when the script is saved."""
        given = [result._replace(key=key) for key, donor in donors.items() for result in self.by_key.get(donor, ())]
        self.add(reversed(given))

    def latest(self, key: int, stamp: int, terms: int) -> Result | None:
        for result in self.by_key.get(key, ()):
            if result.input_fingerprint == stamp and result.terms_fingerprint == terms:
                return result
        return None

    def latest_done(self, key: int, stamp: int, terms: int | None = None) -> Result | None:
        """Without `terms`, whatever the glossary said at the time."""
        for result in self.by_key.get(key, ()):
            fits = result.input_fingerprint == stamp and terms in (None, result.terms_fingerprint)
            if fits and result.outcome == Outcome.DONE:
                return result
        return None
