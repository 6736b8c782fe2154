"""Follows the translations that the game's own files hold, from one version of the game to the next.

A file does not say which wording a translation was made for. That is remembered here, so that a translation which an
update has left behind, or has taken out of the file, is noticed.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from rentl_core.store.store import Store
from rentl_schemas.lines import Line

Place = Literal["file", "carried", "removed"]
"""`carried`: it left the file when its line changed or moved, and is used. `removed`: it was taken out; it is not."""


class Existing(NamedTuple):
    """As the last run saw it. A tuple, since every line may have one."""

    key: int
    line_id: str
    source: str
    text: str
    made_for: str | None = None
    """The source that it was made for, if that is another."""
    place: Place = "file"

    @property
    def is_plain(self) -> bool:
        return self.made_for is None and self.place == "file"

    def moved_to(self, key: int, line: Line, place: Place) -> "Existing":
        made_for = self.made_for or self.source
        return Existing(key, line.line_id, line.text, self.text, None if made_for == line.text else made_for, place)


def stored_existing(store: Store | None) -> dict[str, list[Existing]]:
    """By language."""
    if store is None:
        return {}
    if stored := store.existing_translations.all():
        return {language: list(map(Existing._make, json.loads(rows))) for language, rows in stored.items()}
    found: defaultdict[str, list[Existing]] = defaultdict(list)
    for key, line in store.lines.with_translations():  # An early store has only these.
        for language, text in (line.existing or {}).items():
            found[language].append(Existing(key, line.line_id, line.text, text))
    return found


def save_existing(store: Store, by_language: Mapping[str, Sequence[Existing]]) -> None:
    rows = {language: json.dumps(followed, ensure_ascii=False) for language, followed in by_language.items()}
    store.existing_translations.replace_all(rows)


def with_teammates(own: Sequence[Existing], theirs: Sequence[Existing]) -> list[Existing]:
    """What a teammate's run has seen of a translation is newer, if it differs."""
    known = {each[2:] for each in own}
    news = [each for each in theirs if each[2:] not in known]
    outdated = {(each.key, each.text) for each in news}
    return [*(each for each in own if (each.key, each.text) not in outdated), *news]


def follow(before: Sequence[Existing], script: Sequence[tuple[int, Line]], language: str) -> list[Existing]:
    """`script` has every line with its key, equal interface strings included."""
    held = {
        at: Existing(key, line.line_id, line.text, line.existing[language])
        for at, (key, line) in enumerate(script)
        if line.existing and language in line.existing
    }
    left = [] if list(held.values()) == before else _trace(held, list(before), script)
    followed = [*held.values()]
    keys = {each.key for each in followed}
    for each in (*_without_a_place(left, script), *_offered(script, language)):
        if each.key not in keys:
            keys.add(each.key)
            followed.append(each)
    return followed


# Surest first.
_SAME: tuple[Callable[[Existing], Hashable], ...] = (
    lambda each: (each.text, each.source, each.line_id),
    lambda each: (each.text, each.source, each.key),
    lambda each: (each.text, each.source),
    lambda each: (each.text, each.line_id),
    lambda each: (each.text, each.key),
)


def _trace(held: dict[int, Existing], left: list[Existing], script: Sequence[tuple[int, Line]]) -> list[Existing]:
    """Gives each of `held` its past. Returns the earlier ones that no line holds now."""
    untraced = list(held)
    for trait in (*_SAME, None):  # Those known from a teammate's files have no ids, so last their text alone decides.
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number, each in reversed(list(enumerate(left))):
            if trait or not each.line_id:
                waiting[trait(each) if trait else each.text].append(number)
        traced: dict[int, int] = {}
        for at in untraced:
            if found := waiting.get(trait(held[at]) if trait else held[at].text):
                traced[at] = found.pop()
                held[at] = left[traced[at]].moved_to(*script[at], "file")
        taken = set(traced.values())
        untraced = [at for at in untraced if at not in traced]
        left = [each for number, each in enumerate(left) if number not in taken]
    return left


def _without_a_place(left: Sequence[Existing], script: Sequence[tuple[int, Line]]) -> Iterator[Existing]:
    by_key = dict(reversed(script)) if left else {}
    by_id = {(line.line_id, line.text): (key, line) for key, line in script} if left else {}
    for each in left:
        key, line = by_id.get((each.line_id, each.source)) or (each.key, by_key.get(each.key))
        if line is None:  # It waits for its line to return.
            yield each if each.place == "removed" else each._replace(place="carried")
        elif line.text != each.source:
            yield from () if each.place == "removed" else (each.moved_to(key, line, "carried"),)
        elif each.place == "file":
            yield each.moved_to(key, line, "removed" if each.line_id in (line.line_id, "") else "carried")
        else:
            yield each.moved_to(key, line, each.place)


def _offered(script: Sequence[tuple[int, Line]], language: str) -> Iterator[Existing]:
    for key, line in script:
        if line.earlier and (earlier := line.earlier.get(language)):
            place: Place = "removed" if earlier.source is None else "carried"
            yield Existing(key, line.line_id, earlier.source or line.text, earlier.text).moved_to(key, line, place)
