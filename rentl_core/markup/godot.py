"""Godot's BBCode and format strings, as a CSV holds them: its importer reads a backslash as C does."""

from collections.abc import Mapping

from rentl_core.markup.base import Role, Rule
from rentl_core.markup.generic import GenericMarkup


class GodotMarkup(GenericMarkup):
    other_literals = {"%%": "%", "[lb]": "[", "[rb]": "]", "\\\\": "\\", '\\"': '"', "\\'": "'"}
    rules = (Rule(r"\[img[^\[\]\n]*+\][^\[\]\n]*+\[/img\]", Role.VALUE), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        """Only a label with BBCode shows `[lb]` as a bracket, and only a formatted string shows `%%` as one sign."""
        starts = {token.text[0] for token in self.scan(source)}
        return {"\\": "\\\\"} | {mark: escaped for mark, escaped in (("%", "%%"), ("[", "[lb]")) if mark in starts}
