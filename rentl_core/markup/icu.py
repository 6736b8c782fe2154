"""ICU's MessageFormat: `{count, plural, one {# fish} other {# fishes}}`, with `select` and `selectordinal`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rentl_core.markup.choices import Branch, Choice, Form, Kind, Syntax, numbers_by_category

QUOTED = r"'(?:[{}#]|\{\})'"
_HEAD = re.compile(r"\{\s*([\w.-]+)\s*,\s*(plural|selectordinal|select)\s*,\s*(offset\s*:\s*[0-9]+\s*)?")
_KEYS = {
    "select": re.compile(r"\s*([^\s{}]+)\s*\{"),
    "plural": re.compile(r"\s*(=-?[0-9.]+|zero|one|two|few|many|other)\s*\{"),
}
_KINDS: dict[str, Kind] = {"plural": "plural", "selectordinal": "ordinal", "select": "select"}
_BRACE = re.compile(rf"''|{QUOTED}|[{{}}]")
_END = re.compile(r"\s*\}")
_DEEPEST = 12


class Icu(Syntax):
    # Not the sign of a colour or an entity.
    number = re.compile(r"""(?<![=&])(?<!=["'])(?!(?<=')#')#""")

    def choices(self, text: str) -> Sequence[Choice]:
        return _choices(text) if "{" in text and "," in text else ()

    def forms(self, text: str, choice: Choice, language: str) -> Sequence[Form]:
        categories = numbers_by_category(language, choice.kind)
        # Flutter takes `zero` for 0 in any language.
        is_exact = [
            key[0] == "=" or (key == "zero" and key not in categories and "few" not in choice.keys)
            for key in choice.keys
        ]
        exact = [
            Form(branch.key, [_number_of(branch.key)], branch.text)
            for branch, keep in zip(choice.branches, is_exact, strict=True)
            if keep
        ]
        has_offset = "offset" in text[choice.start : choice.branches[0].start].partition(",")[2]
        served = set[int]() if has_offset else {form.numbers[0] for form in exact}
        forms = [*exact]
        for category, numbers in categories.items():
            left = [number for number in numbers if number not in served]
            if left or category == "other" or category in choice.keys:
                forms.append(Form(category, left or numbers, self.model_for(choice, choice.branch(category), left)))
        return forms if categories else ()

    def rewritten(self, text: str, choice: Choice, branches: Sequence[tuple[str, str]]) -> str:
        first, last = choice.branches[0], choice.branches[-1]
        head, _, opening = text[choice.start : first.start].rpartition(first.key)
        gap = head[len(head.rstrip()) :] or " "
        return head + gap.join(f"{key}{opening}{inner}}}" for key, inner in branches) + text[last.end + 1 : choice.end]


def _number_of(key: str) -> int:
    return int(whole[0]) if (whole := re.search("-?[0-9]{1,9}", key)) else 0


@lru_cache(maxsize=1024)
def _choices(text: str) -> Sequence[Choice]:
    if not _HEAD.search(text):
        return ()
    closing = _closing_braces(text)
    found: list[Choice] = []
    for head in _HEAD.finditer(text):
        if (not found or head.start() >= found[-1].end) and (choice := _choice_at(head, text, closing)):
            found.append(choice)
    return tuple(found)


def _closing_braces(text: str) -> dict[int, int]:
    """Empty where the nesting is deeper than any real message's."""
    closing: dict[int, int] = {}
    opened: list[int] = []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            closing[opened.pop()] = brace.start()
        if len(opened) > _DEEPEST:
            return {}
    return closing


def _choice_at(head: re.Match[str], text: str, closing: dict[int, int]) -> Choice | None:
    branches: list[Branch] = []
    position = head.end()
    while key := _KEYS.get(head[2], _KEYS["plural"]).match(text, position):
        if (end := closing.get(key.end() - 1)) is None:
            return None
        branches.append(Branch(key[1], key.end(), end, text[key.end() : end]))
        position = end + 1
    last = _END.match(text, position)
    return Choice(head[1], _KINDS[head[2]], head.start(), last.end(), tuple(branches)) if last and branches else None


ICU = Icu()
