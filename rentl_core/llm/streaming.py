"""Puts a streamed reply together, so that the rest of the client reads it like any other."""

import json

from pydantic import JsonValue

from rentl_core.llm.loose import at, parsed
from rentl_core.llm.replies import THINKING_KEYS, text_of

_OF_THE_REPLY = ("usage", "service_tier", "system_fingerprint", "promptFeedback", "error")
_OF_THE_CHOICE = ("finish_reason", "native_finish_reason", "error")
_TEXTS = ("content", "refusal", *THINKING_KEYS)


class Assembly:
    def __init__(self) -> None:
        self.characters = 0
        self.is_closed = False
        """The server has said that nothing more follows."""
        self._reply: dict[str, JsonValue] = {}
        self._choice: dict[str, JsonValue] = {}
        self._texts: dict[str, list[str]] = {}
        self._calls: list[list[str]] = []

    @property
    def is_whole(self) -> bool:
        """Nothing but the usage can be missing."""
        return self.is_closed or bool(self._choice) or "error" in self._reply

    def add(self, data: str) -> bool:
        """Whether the event shows that the model is at work. An empty one may only keep the connection open."""
        chunk = parsed(data)
        if not isinstance(chunk, dict):
            self.is_closed |= data.strip() == "[DONE]"
            if data.strip() and not self.is_closed:  # It may have held words, and the rest would look complete.
                self._reply["error"] = "a part of the stream is not JSON"
            return False
        # This runs for each token, so it avoids calls.
        for key in _OF_THE_REPLY:
            if chunk.get(key):
                self._reply[key] = chunk[key]
        if chunk.get("object") == "error":
            self._reply["error"] = chunk
        before = self.characters
        if isinstance(choices := chunk.get("choices"), list) and choices and isinstance(choice := choices[0], dict):
            for key in _OF_THE_CHOICE:
                if choice.get(key):
                    self._choice[key] = choice[key]
            if isinstance(delta := choice.get("delta"), dict):
                self._add_delta(delta)
        return self.characters > before or "prompt_progress" in chunk

    def completion(self, reason: str | None = None) -> bytes:
        """`reason` says why it was not read to its end."""
        message: dict[str, JsonValue] = {key: "".join(parts) for key, parts in self._texts.items()}
        message["tool_calls"] = [{"function": {"arguments": "".join(parts)}} for parts in self._calls]
        choice: JsonValue = {"message": message, "finish_reason": reason, **self._choice}
        # As ASCII, so that the halves of a character that came in two events are one when it is read.
        return json.dumps({**self._reply, "choices": [choice]}).encode()

    def _add_delta(self, delta: dict[str, JsonValue]) -> None:
        for key, piece in delta.items():
            if piece and key in _TEXTS:
                self._keep(self._texts.setdefault(key, []), piece)
            elif key == "tool_calls" and isinstance(piece, list):
                self._add_calls(piece)

    def _add_calls(self, calls: list[JsonValue]) -> None:
        for call in calls:
            # Some servers give every call the same index, or none. But each starts with the tool's name.
            if not self._calls or (at(call, "function", "name") and parsed("".join(self._calls[-1]))):
                self._calls.append([])
            self._keep(self._calls[-1], at(call, "function", "arguments"))

    def _keep(self, parts: list[str], piece: JsonValue) -> None:
        text = piece if isinstance(piece, str) else text_of(piece)
        parts.append(text)
        self.characters += len(text)
