"""The simulated endpoint as a fixture, reached over real HTTP.

endpoint.refuse_text = "..."                 # any field of `Simulator`, at any time
endpoint.script(error(500, "..."), "text")   # the next replies: a raw `Reply`, or what the model says
endpoint.rewrite = lambda data, request: ... # returns other data, text, a raw `Reply`, or None to keep `data`
"""

import threading
from collections import deque
from contextlib import contextmanager

import pytest

from benchmarks.simulation.answers import answer, as_text, translation
from benchmarks.simulation.replies import Reply, completion
from benchmarks.simulation.server import Server, Simulator


class Endpoint(Simulator):
    url = ""
    rewrite = None

    def __post_init__(self):
        super().__post_init__()
        self.asked = []
        """Each `Request` since the last `take`, with its `.reply_name`, `.language`, `.rows`, `.system` and `.user`."""
        self.last_headers = {}
        self._scripted = deque()

    @property
    def requests(self):
        """The parsed bodies of `asked`."""
        return [request.body for request in self.asked]

    def take(self):
        """The requests so far, which are then forgotten."""
        taken, self.asked = self.asked, []
        return taken

    def rows_sent(self, reply_name, language=None):
        """The rows that a model was asked to work on, such as `[id, speaker, text]` for "translations"."""
        matching = (each for each in self.asked if each.reply_name == reply_name and language in (None, each.language))
        return [row for request in matching for row in request.rows]

    def texts_sent(self, reply_name="translations", language=None):
        """The source text of those rows."""
        return [row[2] for row in self.rows_sent(reply_name, language)]

    def script(self, *replies):
        self._scripted.extend(replies)

    def reply_to(self, request, headers, number):
        self.asked.append(request)
        self.last_headers = headers
        try:
            scripted = self._scripted.popleft()
        except IndexError:
            return super().reply_to(request, headers, number)
        return scripted if isinstance(scripted, Reply) else completion(_as_text(scripted, request), request)

    def say(self, request):
        data = translation(*request.one_line) if request.one_line else answer(request, self.flag_rate)
        changed = self.rewrite(data, request) if self.rewrite else None
        return changed if isinstance(changed, Reply) else _as_text(data if changed is None else changed, request)


def _as_text(said, request):
    return said if isinstance(said, str) else as_text(said, request)


@contextmanager
def serving(**behaviour):
    """An endpoint of its own, for a test that needs a second one or a wider scope."""
    simulator = Endpoint(**behaviour)
    with Server(simulator) as server:
        simulator.url = server.url
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield simulator
        finally:
            server.shutdown()


@pytest.fixture
def endpoint():
    with serving() as simulator:
        yield simulator
