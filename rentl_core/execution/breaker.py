"""When a phase should stop asking, or ask for less at a time."""

from rentl_core.errors import RentlError
from rentl_core.llm.errors import Unavailable, Unreadable
from rentl_schemas.config import Config
from rentl_schemas.phases import Phase

_FAILURES_BEFORE_SHRINKING = 3
_FEWEST_LINES = 4


class Breaker:
    """One for each phase and language, shared by its shards."""

    def __init__(self, config: Config, phase: Phase) -> None:
        concurrency = config.concurrency_for(phase)
        self._most_exhausted = concurrency.max_consecutive_failures
        # Requests already in flight fail too, and one bad line fails every half that holds it.
        tries = config.retry_for(phase).max_output_retries + 1
        self._most_useless = self._most_exhausted * tries + 2 * concurrency.max_parallel_requests
        self._exhausted = self._useless = 0
        self._failed_sizes: list[int] = []
        self.successes = 0
        self.prompt_was_tried = False
        self.most_lines: int | None = None
        self.tripped: RentlError | None = None

    def trip(self, error: RentlError) -> None:
        self.tripped = self.tripped or error

    def succeeded(self, lines: int) -> None:
        self.successes += 1
        self._exhausted = self._useless = 0
        self._failed_sizes = [size for size in self._failed_sizes if size > lines]

    def exhausted(self, error: Unavailable) -> None:
        self._exhausted += 1
        if self._exhausted >= self._most_exhausted:
            message = f"Gave up after {self._exhausted} requests in a row used up their retries. {error.info.message}"
            self.trip(Unavailable(message, error.info.next_action))

    def useless(self, why: str) -> None:
        """A reply that held no good line. A model that gives only such must not be paid all night."""
        self._useless += 1
        if self._useless >= self._most_useless:
            message = f"Gave up after {self._useless} replies in a row held nothing usable. The last: {why}"
            self.trip(Unreadable(message, "Choose a stronger model, or raise max_output_tokens. No line is lost."))

    def too_many(self, lines: int) -> None:
        """If replies to so many lines keep being cut off or mostly wrong, later requests are halved beforehand."""
        if lines <= _FEWEST_LINES:  # It is the lines that are hard, and not their number.
            return
        self._failed_sizes.append(lines)
        if len(self._failed_sizes) >= _FAILURES_BEFORE_SHRINKING:
            self.most_lines = max(self._failed_sizes) - 1
            self._failed_sizes = []
