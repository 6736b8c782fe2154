"""The plurals of Unity's Smart Strings, `{n:plural:one coin|{} coins}`, whose branches go by position."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rentl_core.markup.choices import Branch, Choice, Form, Syntax, numbers_by_category

_HEAD = re.compile(r"\{([\w.?\[\]-]++)(?:,-?[0-9]+)?:((?:plural|p)(?:\([\w-]*\))?:)?")
_ANOTHER_FORMATTER = re.compile(r"\w+(?:\([^()]*\))?:|[<>=!]=?-?[0-9]")
_SIGN = re.compile(r"\\.|[{|}]", re.DOTALL)
_MOST_BRACES = 200

# Unity's rules date from an early CLDR. These are the languages in which they differ from today's.
_ALWAYS_FIRST_BRANCH = frozenset(("az", "fa", "hu", "ka", "kn"))
_LIKE = {"he": "en", "lo": "en", "is": "en", "bn": "en", "gu": "en", "pa": "en", "zu": "en", "fil": "fr", "tl": "fr"}
_OWN_RULES = {
    "pt": {"one": (1,), "other": (0, *range(2, 100))},
    "ga": {"one": (1,), "two": (2,), "other": (0, *range(3, 100))},
    "lv": {"zero": (0,), "one": (1, 21, 31, 41, 51), "other": tuple(range(2, 21))},
    "mt": {"one": (1,), "few": (0, *range(2, 11)), "many": tuple(range(11, 20)), "other": tuple(range(20, 100))},
}


class UnityPlurals(Syntax):
    number = re.compile(r"\{\}")

    def choices(self, text: str) -> Sequence[Choice]:
        return _choices(text) if "|" in text and text.count("{") <= _MOST_BRACES else ()

    def forms(self, text: str, choice: Choice, language: str) -> Sequence[Form]:
        branches, rule = choice.branches, _rule(language.partition("-")[0])
        head = text[choice.start : branches[0].start]
        is_surely_plural = head.count(":") > 1 or any(self.number.search(branch.text) for branch in branches)
        # With no formatter named, the value may as well be a switch or an enum. `plural(en)` sets its own rule.
        if not rule or "(" in head or (not is_surely_plural and (len(branches) > 2 or len(rule) < 3)):
            return ()
        if len(rule) == 1:  # The first branch is always shown, but a lone one is an error.
            return [Form(key, rule[0], branches[-1].text) for key in _keys(2)]
        # Under the English rule, three branches are for 0, 1 and the rest, and a fourth comes first for negatives.
        starts_at_zero = (
            len(branches) in (3, 4) and len(rule) != len(branches) and not self.number.search(branches[0].text)
        )
        if starts_at_zero and rule[0] == (1,) and len(rule) == 2:
            return ()
        if len(branches) == len(rule) > 2:
            models = branches
        else:
            singular = branches[-2 if starts_at_zero else 0]
            models = [singular if 1 in numbers else branches[-1] for numbers in rule]
        return [
            Form(key, numbers, self.model_for(choice, model, numbers) if is_surely_plural else model.text)
            for key, numbers, model in zip(_keys(len(rule)), rule, models, strict=True)
        ]

    def rewritten(self, text: str, choice: Choice, branches: Sequence[tuple[str, str]]) -> str:
        return text[choice.start : choice.branches[0].start] + "|".join(inner for _, inner in branches) + "}"


def _rule(language: str) -> list[Sequence[int]]:
    """The numbers that each branch serves."""
    if language in _ALWAYS_FIRST_BRANCH:
        return [range(100)]
    categories = _OWN_RULES.get(language) or numbers_by_category(_LIKE.get(language, language))
    return [numbers for numbers in categories.values() if numbers]


def _keys(count: int) -> list[str]:
    return [*map(str, range(count - 1)), "other"]


@lru_cache(maxsize=1024)
def _choices(text: str) -> Sequence[Choice]:
    """Those inside a `choose` or a condition count as outermost, since such a frame is only kept."""
    found: list[Choice] = []
    for head in _HEAD.finditer(text):
        is_plural = head[2] or not _ANOTHER_FORMATTER.match(text, head.end())
        if is_plural and (not found or head.start() >= found[-1].end) and len(ends := _ends(text, head.end())) > 1:
            spans = zip([head.end(), *(end + 1 for end in ends)], ends, strict=False)
            branches = [
                Branch(key, *span, text[slice(*span)]) for key, span in zip(_keys(len(ends)), spans, strict=True)
            ]
            found.append(Choice(head[1], "plural", head.start(), ends[-1] + 1, tuple(branches)))
    return tuple(found)


def _ends(text: str, start: int) -> list[int]:
    """Where each branch ends. Empty if the choice is never closed."""
    ends: list[int] = []
    depth = 0
    for sign in _SIGN.finditer(text, start):
        if not depth and sign[0] in ("|", "}"):
            ends.append(sign.start())
            if sign[0] == "}":
                return ends
        depth += (sign[0] == "{") - (sign[0] == "}")
    return []


UNITY_PLURALS = UnityPlurals()
