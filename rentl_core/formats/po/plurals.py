"""A language's plural forms, and the numbers that each serves."""

import re
from dataclasses import dataclass
from functools import cache
from gettext import c2py

_HEADER = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_TRIED = (*range(1001), 1_000_000)
_EXAMPLES = 6
# Babel adds a form for millions to these. Games customarily have none.
_TWO_FORMS = {"ca": "n != 1", "es": "n != 1", "fr": "n > 1", "it": "n != 1", "pt": "n > 1", "pt-PT": "n != 1"}


@dataclass(frozen=True)
class PluralRule:
    header: str
    numbers: tuple[tuple[int, ...], ...]
    """For each form, the numbers up to a thousand that choose it."""

    def note(self, form: int) -> str:
        numbers = self.numbers[form]
        if len(self.numbers) == 1:
            return "This one form is used for every number."
        if not numbers:
            return "Plural form for fractions."
        examples = ", ".join(map(str, numbers[:_EXAMPLES]))
        return f"Plural form for n = {examples}{' and so on' if len(numbers) > _EXAMPLES else ' only'}."


@cache
def stated_rule(header: str) -> PluralRule | None:
    """None for a template's placeholder. Raises ValueError if the formula is unsound."""
    found = _HEADER.search(header)
    if found is None:
        return None
    forms: list[list[int]] = [[] for _ in range(int(found[1]))]
    try:
        # c2py accepts only the arithmetic of plural formulas, and limits its length and depth.
        choose = c2py(found[2])
        for number in _TRIED:
            forms[choose(number)].append(number)
    except (ArithmeticError, IndexError, SyntaxError) as error:
        raise ValueError("it chooses a form that does not exist") from error
    return PluralRule(header, tuple(map(tuple, forms)))


@cache
def usual_rule(language: str) -> PluralRule:
    rule = stated_rule(_usual_header(language))
    assert rule
    return rule


def _usual_header(language: str) -> str:
    from babel.messages.plurals import PLURALS

    code = language.partition("-")[0].lower()
    if formula := _TWO_FORMS.get(language) or _TWO_FORMS.get(code):
        return f"nplurals=2; plural=({formula});"
    count, formula = PLURALS.get(code, (2, "(n != 1)"))
    return f"nplurals={count}; plural={formula};"
