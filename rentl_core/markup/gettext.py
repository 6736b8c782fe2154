"""The placeholders that gettext's format flags promise, on top of the tags that any engine may use."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from rentl_core.markup.base import Role, Rule, markup_for
from rentl_core.markup.generic import GenericMarkup

_SIZE = r"(?:[0-9]+|\*(?:[0-9]+\$)?)"
_CONVERSION = rf"[-+ #0']*{_SIZE}?(?:\.{_SIZE}?)?(?:(?:hh?|ll?|[Lqjzt])?[A-Za-z@]|<PRI\w+>)"
_PRINTF_NAMED = rf"%(?:[0-9]+\$|\([^()]*\)){_CONVERSION}|%\{{\w+\}}|%<(?!PRI)\w+>{_CONVERSION}|%[0-9]+%"
_PRINTF_NEXT = f"%{_CONVERSION}"
_FIELD = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_NEXT_FIELD = r"\{(?:[:!][^{}]*)?\}"
_NUMBERED = r"%L?(?:[0-9]{1,2}|n)"
_JAVA_CHOICE = r"\{[0-9]+, ?choice, ?"
_JAVA_LIMIT = r" ?-?[0-9.]+ ?[#<≤]"
_JAVA_BRANCHES = r"(?:[^{}]|\{[^{}]{1,40}\}){0,500}"
_JAVA_OR_ICU_CHOICE = re.compile(
    r"(\{\w+, ?(?:choice|plural|select|selectordinal)),(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
)
_UNNUMBERED = "unnumbered"
"""The trait of a printf that does not take `%2$s`."""


class PrintfMarkup(GenericMarkup):
    escapes = {"%": "%%"}
    rules = (Rule(_PRINTF_NAMED, Role.VALUE), Rule(_PRINTF_NEXT, Role.ARGUMENT), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return {**super().escapes_for(source), **self.escapes}

    def numbered(self, text: str) -> str:
        return text if _UNNUMBERED in self.traits else _numbered_printf(text)


class BraceMarkup(GenericMarkup):
    escapes = {"{": "{{", "}": "}}"}
    rules = (Rule(_NEXT_FIELD, Role.ARGUMENT), Rule(_FIELD, Role.VALUE), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return {**super().escapes_for(source), **self.escapes}

    def numbered(self, text: str) -> str:
        return _numbered_braces(text)


class JavaMarkup(BraceMarkup):
    """In a MessageFormat, a lone apostrophe turns all that follows into plain text."""

    escapes = {"'": "''", "{": "'{'", "}": "'}'"}
    # In `{0,choice,0#no files|1#one file|1<{0} files}`, the branches are text.
    rules = (
        Rule(rf"{_JAVA_CHOICE}{_JAVA_LIMIT}(?={_JAVA_BRANCHES}\}})", Role.ARGUMENT),
        Rule(
            rf"\|(?<={_JAVA_CHOICE}{_JAVA_BRANCHES}){_JAVA_LIMIT}|\}}(?<={_JAVA_CHOICE}{_JAVA_BRANCHES}\}})",
            Role.ARGUMENT,
        ),
        *BraceMarkup.rules,
    )

    def numbered(self, text: str) -> str:
        return text


class QtMarkup(GenericMarkup):
    rules = (Rule(_NUMBERED, Role.VALUE), *GenericMarkup.rules)


# In each, `next` is filled by position, `named` is not, and what matches neither is an escape.
_PRINTF = re.compile(rf"%%|(?P<named>{_PRINTF_NAMED})|(?P<next>{_PRINTF_NEXT}|%)")
_SYNTAXES = {
    "gettext_printf": _PRINTF,
    "gettext_brace": re.compile(rf"\{{\{{|\}}\}}|(?P<next>{_NEXT_FIELD})|(?P<named>{_FIELD}|[{{}}])"),
    "gettext_java": re.compile(rf"''|'[{{}}]'|(?P<named>{_FIELD}|[{{}}'])|(?P<next>(?!))"),
    "gettext_qt": re.compile(rf"(?P<named>{_NUMBERED})|(?P<next>(?!))"),
    # Of the rarer formats, whatever could be a directive must stay exactly as it is.
    "generic": re.compile(r"(?P<named>\$\{?\w+\}?|\{\w+\})|(?P<next>[%~$][-+#:@,.*'0-9]*.?)", re.DOTALL),
}
_DIALECTS = {
    **dict.fromkeys(
        ("c", "objc", "php", "perl", "javascript", "java-printf", "awk", "tcl", "ruby", "boost"), "gettext_printf"
    ),
    **dict.fromkeys(("python", "lua", "go", "elisp"), f"gettext_printf+{_UNNUMBERED}"),
    **dict.fromkeys(("python-brace", "csharp", "c++", "rust"), "gettext_brace"),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit"), "gettext_qt"),
    "java": "gettext_java",
}
_IGNORE_SPARE_ARGUMENTS = frozenset(
    ("c", "objc", "php", "perl", "javascript", "java-printf", "awk", "tcl", "ruby", "lua", "python-brace", "c++")
)


def dialect_for(flags: Iterable[str]) -> str:
    return next((_DIALECTS[kind] for kind in _kinds(flags) if kind in _DIALECTS), "generic")


def placeholder_fault(source: str, target: str, flags: Iterable[str], *, may_omit: bool = False) -> str | None:
    """Why msgfmt or the game could refuse `target`. Unlike a dialect, it also sees placeholders inside tags."""
    for kind in _kinds(flags):
        dialect = _DIALECTS.get(kind, "generic")
        texts = (source, target)
        numbered = tuple(map(markup_for(dialect).numbered, texts))
        is_renumbered = (numbered[0] == source) != (numbered[1] == target)
        wanted, found = (
            _placeholders(_SYNTAXES[dialect.partition("+")[0]], text) for text in (numbered if is_renumbered else texts)
        )
        # Python refuses arguments that are left over.
        if may_omit and found == ([], Counter()) and not (kind == "python" and wanted[0]):
            continue
        if wanted != found:
            listed = " ".join([*wanted[0], *wanted[1].elements()]) or "none"
            return f"Its placeholders must be those of the source ({listed}), since the entry is {kind}-format."
    return None


def may_leave_out_count(plural: str, flags: Sequence[str]) -> bool:
    """Python's and Godot's `%` refuse an argument that is left over, so without a flag nothing can be assumed."""
    markup = markup_for(dialect_for(flags))
    is_by_position = any(map(markup.keeps_order, markup.scan(plural)))
    is_lenient = not _IGNORE_SPARE_ARGUMENTS.isdisjoint(_kinds(flags))
    return markup.without_count(plural) != plural and (is_lenient or not is_by_position)


def _kinds(flags: Iterable[str]) -> list[str]:
    promises = (flag for flag in flags if flag.endswith("-format") and not flag.startswith(("no-", "impossible-")))
    return [flag.removeprefix("possible-").removesuffix("-format") for flag in promises]


def _placeholders(syntax: re.Pattern[str], text: str) -> tuple[list[str], Counter[str]]:
    """Of a choice, only the head counts: its branches are text."""
    found = list(syntax.finditer(_JAVA_OR_ICU_CHOICE.sub(r"\1}", text)))
    return [match["next"] for match in found if match["next"]], Counter(m["named"] for m in found if m["named"])


def _numbered_printf(text: str) -> str:
    """Numbered and unnumbered arguments cannot be mixed. `%*d` takes two arguments, and `%m` none."""
    found = [match for match in _PRINTF.finditer(text) if match[0] != "%%"]
    if any(match["named"] or "*" in match[0] or match[0][-1] in "%m" for match in found):
        return text
    numbers = count(1)
    return _PRINTF.sub(lambda match: f"%{next(numbers)}${match[0][1:]}" if match["next"] else match[0], text)


def _numbered_braces(text: str) -> str:
    syntax = _SYNTAXES["gettext_brace"]
    if any(re.match(r"\{[0-9:!]", match["named"] or "") for match in syntax.finditer(text)):
        return text
    numbers = count()
    return syntax.sub(lambda match: f"{{{next(numbers)}{match[0][1:]}" if match["next"] else match[0], text)
