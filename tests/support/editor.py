"""The editor, served over real HTTP for a `Game`."""

import threading
from contextlib import contextmanager

import httpx

from rentl_web.serving import opened


class Editing:
    """What the page does, in English."""

    def __init__(self, address, client):
        self.address, self.client = address, client

    def get(self, path, **query):
        return self.client.get(f"api/en/{path}", params=query).json()

    def post(self, path, **body):
        return self.client.post(f"api/en/{path}", json=body).json()

    def ids(self, **filters):
        return [row["line_id"] for row in self.get("lines", **filters)["rows"]]

    def row(self, line_id):
        return self.post("rows", line_ids=[line_id])[0]

    def save(self, row, text=None):
        row = self.row(row) if isinstance(row, str) else row
        return self.post(
            "save", line_id=row["line_id"], version=row["version"], text=row["text"] if text is None else text
        )


@contextmanager
def editing(game):
    with opened(game.project, port=0) as editor:
        thread = threading.Thread(target=editor.serve, daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=editor.address, trust_env=False, timeout=60) as client:
                yield Editing(editor.address, client)
        finally:
            editor.server.should_exit = True
            thread.join()
