"""What one language needs of a tree of messages: the same keys, but for plurals, whose keys are its own."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from rentl_core.formats.po.plurals import usual_rule
from rentl_core.markup.choices import CATEGORIES, all_categories, numbers_by_category

Place = tuple[str | int, ...]
Tree = dict[str, object]

_COUNT = re.compile(r"\{\W*(?:smart_)?count\b|%d")


class Message(NamedTuple):
    path: Place
    """Where the translation goes."""
    text: str
    note: str | None = None
    numbers: Sequence[int] | None = None
    """For a plural's form, those that it serves."""
    copy_of: Place | None = None
    """Set for a form that takes another's translation."""


Rendering = Callable[[Message], str]


def rebuilt(value: object, language: str, render: Rendering, *, is_described: bool, path: Place = ()) -> object:
    """The tree with the language's keys, and each message as `render` gives it.

    `is_described` says that each entry is `{"message": …, "description": …}`, as in a browser extension.
    """
    if isinstance(value, str):
        return render(Message(path, value))
    if isinstance(value, list):
        items = enumerate(cast(list[object], value))
        return [rebuilt(item, language, render, is_described=is_described, path=(*path, n)) for n, item in items]
    if not isinstance(value, dict):
        return value
    tree = cast(Tree, value)
    field = "message" if is_described and path else "defaultMessage"
    if isinstance(text := tree.get(field), str):
        return tree | {field: render(Message((*path, field), text, _description(tree)))}
    plurals = dict(_plurals(tree, language, path))
    new: Tree = {}
    for key, child in tree.items():
        if key in plurals:
            new |= {str(form.path[-1]): render(form) for form in plurals[key] if form.path[-1] not in new}
        elif key == "@@locale":
            new[key] = language.replace("-", "_")
        elif key == "$schema" or key.startswith("@@") or (key.startswith("@") and key[1:] in tree):
            new[key] = child
        elif isinstance(child, str):
            new[key] = render(Message((*path, key), child, _description(tree.get(f"@{key}"))))
        else:
            new[key] = rebuilt(child, language, render, is_described=is_described, path=(*path, key))
    return new


def at(value: object, path: Place) -> object:
    for step in path:
        if isinstance(value, list) and isinstance(step, int):
            value = next(iter(cast(list[object], value)[step : step + 1]), None)
        else:
            value = cast(Tree, value).get(str(step)) if isinstance(value, dict) else None
    return value


def _description(entry: object) -> str | None:
    text = at(entry, ("description",))
    return text.strip() or None if isinstance(text, str) else None


def _plurals(tree: Tree, language: str, path: Place) -> Iterator[tuple[str, list[Message]]]:
    """Each key that belongs to a plural, with all of that plural's forms."""
    texts = {key: text for key, text in tree.items() if isinstance(text, str)}
    for key, text in texts.items():
        stem = key.removesuffix("other")
        if key.endswith("_other") or (key == "other" and tree.keys() <= {*CATEGORIES}):
            given = {category: texts[stem + category] for category in CATEGORIES if stem + category in texts}
            # Alone, `_other` may be a context, such as a gender.
            if (len(given) > 1 or _COUNT.search(text)) and (forms := _forms(given, stem, language, path)):
                yield from ((stem + category, forms) for category in given)
        elif key.endswith("_plural") and (single := key.removesuffix("_plural")) in texts and _COUNT.search(text):
            by_form = usual_rule(language).numbers
            keys = [single, key] if len(by_form) == 2 else [f"{single}_{form}" for form in range(len(by_form))]
            forms = [
                Message(
                    (*path, name), _model(texts[single] if 1 in numbers[:2] else text, text, numbers), None, numbers
                )
                for name, numbers in zip(keys, by_form if len(by_form) > 1 else [range(2, 100)], strict=True)
            ]
            yield from ((name, forms) for name in (single, key))


def _forms(given: Mapping[str, str], stem: str, language: str, path: Place) -> list[Message]:
    kind = "ordinal" if stem.endswith("_ordinal_") else "plural"
    needed = dict(numbers_by_category(language, kind))
    if needed and "zero" in given and "few" not in given:  # i18next takes it for 0 in any language.
        needed.setdefault("zero", (0,))
    forms: list[Message] = []
    for category in CATEGORIES:
        place = (*path, stem + category)
        if (numbers := needed.get(category)) is not None:
            forms.append(
                Message(place, _model(given.get(category, given["other"]), given["other"], numbers), None, numbers)
            )
        elif category in all_categories(language, kind):  # The form for millions, which is not worth a request.
            forms.append(Message(place, given["other"], copy_of=(*path, f"{stem}other")))
    return forms


def _model(own: str, other: str, numbers: Sequence[int]) -> str:
    """A form for several numbers starts from a text that prints them: "one coin" cannot stand for 21."""
    return other if len(numbers) > 1 and _COUNT.search(other) and not _COUNT.search(own) else own
