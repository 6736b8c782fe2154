"""Godot's BBCode and format strings, as a CSV holds them: its importer reads a backslash as C does."""

import re
from collections.abc import Mapping

from rentl_core.markup.base import Masked, Role, Rule
from rentl_core.markup.generic import GenericMarkup

# The importer replaces these before it halves a doubled backslash, so doubling cannot protect them.
_UNPROTECTED = re.compile(r"(?<!\\)(?:\\\\)++(?=[abfnrtv])|(?<!\\)(?:\\\\)*+\\(?=[abfv]|r(?!\\n))")
_BEFORE_AN_ESCAPE = re.compile(r"\\+(?=[abfnrtv])")


class GodotMarkup(GenericMarkup):
    other_literals = {"%%": "%", "[lb]": "[", "[rb]": "]", "\\\\": "\\", '\\"': '"', "\\'": "'"}
    rules = (Rule(r"\[img[^\[\]\n]*+\][^\[\]\n]*+\[/img\]", Role.VALUE), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        """Only a label with BBCode shows `[lb]` as a bracket, and only a formatted string shows `%%` as one sign."""
        starts = {token.text[0] for token in self.scan(source)}
        escapes = {mark: escaped for mark, escaped in (("%", "%%"), ("[", "[lb]")) if mark in starts}
        return {**super().escapes_for(source), "\\": "\\\\", **escapes}

    def restore(self, answer: str, masked: Masked) -> str:
        """A backslash that the answer adds before such a letter becomes a full-width one."""
        if "\\n" in masked.legend.values() and "\\n" not in masked.text:
            answer = answer.replace("\\n", "\n")

        def protected(run: re.Match[str]) -> str:
            escape = run[0] + run.string[run.end()]
            is_the_sources = escape in masked.text or escape in masked.legend.values()
            return run[0] if is_the_sources else "＼" * len(run[0])

        return super().restore(_BEFORE_AN_ESCAPE.sub(protected, answer), masked)

    def faults(self, source: str, target: str) -> list[str]:
        faults = super().faults(source, target)
        if "\\" in target and len(_UNPROTECTED.findall(target)) > len(_UNPROTECTED.findall(source)):
            faults.append("Godot reads a backslash before a, b, f, n, r, t or v as a control character. Write ＼.")
        return faults
