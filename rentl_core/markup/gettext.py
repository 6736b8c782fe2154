"""The placeholders that gettext's format flags promise, on top of the tags that any engine may use."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rentl_core.markup.base import Role, Rule
from rentl_core.markup.generic import GenericMarkup

_SIZE = r"(?:[0-9]+|\*(?:[0-9]+\$)?)"
_CONVERSION = rf"[-+ #0']*{_SIZE}?(?:\.{_SIZE}?)?(?:(?:hh?|ll?|[Lqjzt])?[A-Za-z@]|<PRI\w+>)"
_PRINTF_NAMED = rf"%(?:[0-9]+\$|\([^()]*\)){_CONVERSION}|%\{{\w+\}}|%<(?!PRI)\w+>{_CONVERSION}|%[0-9]+%"
_PRINTF_NEXT = f"%{_CONVERSION}"
_FIELD = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_NEXT_FIELD = r"\{(?:[:!][^{}]*)?\}"
_NUMBERED = r"%L?(?:[0-9]{1,2}|n)"


class RenumberingMarkup(GenericMarkup):
    def faults(self, source: str, target: str) -> list[str]:
        """A person may reorder `%s %d` as `%2$d %1$s`, or leave out numbers that are in order anyway."""
        faults = super().faults(source, target)
        if faults and ("%1$" in source) != ("%1$" in target):
            return faults if super().faults(_numbered(source), _numbered(target)) else []
        return faults


class PrintfMarkup(RenumberingMarkup):
    escapes = {"%": "%%"}
    rules = (Rule(_PRINTF_NAMED, Role.VALUE), Rule(_PRINTF_NEXT, Role.ARGUMENT), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return self.escapes


class BraceMarkup(GenericMarkup):
    escapes = {"{": "{{", "}": "}}"}
    rules = (Rule(_NEXT_FIELD, Role.ARGUMENT), Rule(_FIELD, Role.VALUE), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return {**super().escapes_for(source), **self.escapes}


class JavaMarkup(BraceMarkup):
    """In a MessageFormat, a lone apostrophe turns all that follows into plain text."""

    escapes = {"'": "''", "{": "'{'", "}": "'}'"}


class QtMarkup(GenericMarkup):
    rules = (Rule(_NUMBERED, Role.VALUE), *GenericMarkup.rules)


# In each, `next` is filled by position, `named` is not, and what matches neither is an escape.
_SYNTAXES = {
    "gettext_printf": re.compile(rf"%%|(?P<named>{_PRINTF_NAMED})|(?P<next>{_PRINTF_NEXT}|%)"),
    "gettext_brace": re.compile(rf"\{{\{{|\}}\}}|(?P<next>{_NEXT_FIELD})|(?P<named>{_FIELD}|[{{}}])"),
    "gettext_java": re.compile(rf"''|'[{{}}]'|(?P<named>{_FIELD}|[{{}}'])|(?P<next>(?!))"),
    "gettext_qt": re.compile(rf"(?P<named>{_NUMBERED})|(?P<next>(?!))"),
    # Of the rarer formats, whatever could be a directive must stay exactly as it is.
    "generic": re.compile(r"(?P<named>\$\{?\w+\}?|\{\w+\})|(?P<next>[%~$][-+#:@,.*'0-9]*.?)", re.DOTALL),
}
_PRINTF_KINDS = ("c", "objc", "python", "php", "perl", "lua", "javascript", "java-printf", "ruby", "awk", "tcl", "go")
_DIALECTS = {
    **dict.fromkeys((*_PRINTF_KINDS, "elisp", "boost"), "gettext_printf"),
    **dict.fromkeys(("python-brace", "csharp", "c++", "rust"), "gettext_brace"),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit"), "gettext_qt"),
    "java": "gettext_java",
}
_MAY_NUMBER_ARGUMENTS = frozenset(("c", "objc", "php", "perl", "javascript", "java-printf", "awk", "tcl"))


def dialect_for(flags: Iterable[str]) -> str:
    return next((_DIALECTS[kind] for kind in _kinds(flags) if kind in _DIALECTS), "generic")


def placeholder_fault(source: str, target: str, flags: Iterable[str], *, may_omit: bool = False) -> str | None:
    """Why msgfmt or the game could refuse `target`. Unlike a dialect, it also sees placeholders inside tags."""
    for kind in _kinds(flags):
        syntax = _SYNTAXES[_DIALECTS.get(kind, "generic")]
        is_renumbered = kind in _MAY_NUMBER_ARGUMENTS and ("%1$" in source) != ("%1$" in target)
        wanted, found = (_placeholders(syntax, _numbered(text) if is_renumbered else text) for text in (source, target))
        # Python refuses arguments that are left over.
        if may_omit and found == ([], Counter()) and not (kind == "python" and wanted[0]):
            continue
        if wanted != found:
            listed = " ".join([*wanted[0], *wanted[1].elements()]) or "none"
            return f"Its placeholders must be those of the source ({listed}), since the entry is {kind}-format."
    return None


def _kinds(flags: Iterable[str]) -> list[str]:
    promises = (flag for flag in flags if flag.endswith("-format") and not flag.startswith(("no-", "impossible-")))
    return [flag.removeprefix("possible-").removesuffix("-format") for flag in promises]


def _placeholders(syntax: re.Pattern[str], text: str) -> tuple[list[str], Counter[str]]:
    found = list(syntax.finditer(text))
    return [match["next"] for match in found if match["next"]], Counter(m["named"] for m in found if m["named"])


def _numbered(source: str) -> str:
    """Numbered and unnumbered arguments cannot be mixed, so a text that has numbers gets no more."""
    if "%1$" in source:
        return source
    numbers = iter(range(1, len(source) + 1))
    return _SYNTAXES["gettext_printf"].sub(lambda m: f"%{next(numbers)}${m[0][1:]}" if m["next"] else m[0], source)
