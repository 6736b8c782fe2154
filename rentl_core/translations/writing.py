"""From the store to `translations/`. Only files whose lines have changed are made again."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from pydantic_core import to_json

from rentl_core.batching import batches
from rentl_core.files.atomic import replace_file
from rentl_core.files.git import merge_by_keeping_both
from rentl_core.state.existing import Existing
from rentl_core.state.units import Units
from rentl_core.store.rows import StoredResult
from rentl_core.store.store import Store
from rentl_core.translations import current
from rentl_core.translations.folder import SUFFIX, TERMS, Folder, Seen, digest, files_for
from rentl_core.translations.rows import FromGame, Made, Row, check_of, file_of
from rentl_schemas.phases import Phase

_COPIED_INTO_GAME = "translate/copied_into_game"
_LINES_AT_ONCE = 10_000
_FILES_AT_ONCE = 16
"""Each waits for the disk, and a night may change thousands."""


class RowState(NamedTuple):
    """What a row says about its line, apart from the results."""

    text: str | None = None
    terms: int = 0
    repeats: int | None = None
    """Only in a format whose repeats are translated once. It changes when one of the line's repeats comes or goes."""
    corrections: tuple[str, ...] = ()
    existing: Existing | None = None
    copied_into_game: str | None = None
    """The game's file holds this, but a model made it. A teammate must not take it for people's work."""


class Layout:
    """The same for every language: each file's lines, and what tells whether they have changed."""

    def __init__(self, units: Units) -> None:
        keys, fingerprints, traits = units.keys, units.script.fingerprints, units.script.traits
        self.files = files_for(units.script)
        self.signatures = {
            name: _digest_of([(keys[at], fingerprints[at], traits[at].scene_id) for at in places])
            for name, places in self.files.items()
        }


class Writer:
    """It blocks. `row_state` takes a unit's index, and gives None for a line that needs no translation."""

    def __init__(
        self,
        folder: Folder,
        store: Store,
        script: Units,
        row_state: Callable[[int], RowState | None],
        free_kinds: Collection[str],
    ) -> None:
        self._folder, self._store, self._script, self._row_state = folder, store, script, row_state
        self._left_out = [*free_kinds, _COPIED_INTO_GAME]

    def write(self, layout: Layout) -> list[str]:
        """Returns the files that someone has changed since they were read. Those are left for the next run."""
        seen, last_row = self._folder.seen(self._store), self._store.results.last_row()
        stored_since = self._store.results.keys_since(seen.last_row, self._folder.language)
        files = layout.files
        signatures = {name: self._signature(layout.signatures[name], files[name]) for name in files} | {TERMS: ""}
        present = set(self._folder.names())
        due = {
            name
            for name, signature in signatures.items()
            if signature != seen.signatures.get(name)
            or (name in seen.digests and name not in present)
            or (stored_since and any(self._script.keys[place] in stored_since for place in files.get(name, ())))
        }
        due |= {TERMS} if min(stored_since, default=0) < 0 else set()
        digests, left = dict(seen.digests), list[str]()
        gone = [(name, None) for name in seen.digests if name not in signatures]
        with ThreadPoolExecutor(_FILES_AT_ONCE) as threads:
            for batch in map(dict, batches(chain(gone, self._files(files, due)), _FILES_AT_ONCE)):
                were_put = threads.map(self._put, batch, batch.values(), map(seen.digests.get, batch))
                for (name, data), was_put in zip(batch.items(), were_put, strict=True):
                    if not was_put:
                        left.append(name)
                        signatures.pop(name, None)
                    elif data is None:
                        digests.pop(name, None)
                    else:
                        digests[name] = digest(data)
        if digests and due:
            merge_by_keeping_both(self._folder.path, f"*{SUFFIX}")
        if (now := Seen(last_row=last_row, digests=digests, signatures=signatures)) != seen:
            self._folder.note(self._store, now)
        return left

    def _put(self, name: str, data: bytes | None, last_seen: str | None) -> bool:
        """Without `data`, it deletes the file. False if someone has changed that since it was read."""
        path = self._folder.path / name
        found = self._folder.read(name) if path.exists() else None
        if found == data:
            return True
        if found is not None and digest(found) != last_seen:
            return False
        if data is None:
            path.unlink(missing_ok=True)
        else:
            replace_file(path, data)
        return True

    def _signature(self, of_lines: str, places: Sequence[int]) -> str:
        """The source's rows say nothing more about their lines."""
        if not self._folder.language:
            return of_lines
        # A plain tuple gives the same JSON, sooner.
        return _digest_of([of_lines, *(each and tuple(each) for each in map(self._row_state, places))])

    def _files(self, files: Mapping[str, Sequence[int]], due: Collection[str]) -> Iterator[tuple[str, bytes | None]]:
        """None for a file that would hold no work."""
        if TERMS in due:
            yield TERMS, file_of(terms) if (terms := self._terms()) else None
        groups: list[dict[str, Sequence[int]]] = []
        count = _LINES_AT_ONCE
        for name in (name for name in files if name in due):
            if count >= _LINES_AT_ONCE:
                groups, count = [*groups, {}], 0
            groups[-1][name], count = files[name], count + len(files[name])
        for batch in groups:
            holders = {self._script.keys[at]: self._holder(at) for places in batch.values() for at in places}
            stored = self._store.results.of_lines(self._folder.language, {*holders.values()}, but=self._left_out)
            histories = {key: stored.get(holder, ()) for key, holder in holders.items()}
            for name, places in batch.items():
                rows = list(self._rows(places, histories))
                yield name, file_of(rows) if any(row.results or row.text or row.corrections for row in rows) else None

    def _holder(self, place: int) -> int:
        """A repeat needs no results, as long as the row of another has the only translation that it can get."""
        key, said, row_state = self._script.keys[place], self._script.script.fingerprints[place], self._row_state(place)
        keys = self._translated.get(said, ()) if row_state and row_state.repeats else ()
        if not keys or key in keys or (len(set(keys)) == 1 and self._fingerprints.get(keys[0]) == said):
            return key
        return keys[-1]

    @cached_property
    def _fingerprints(self) -> dict[int, int]:
        return dict(zip(self._script.keys, self._script.script.fingerprints, strict=True))

    @cached_property
    def _translated(self) -> dict[int, list[int]]:
        return self._store.results.keys_by_input(Phase.TRANSLATE.value, self._folder.language)

    def _rows(self, places: Sequence[int], histories: Mapping[int, Sequence[StoredResult]]) -> Iterator[Row]:
        """An untranslated line has a row too, so that two people who fill in neighbours change different rows."""
        equals = Counter[tuple[str | None, int]]()
        summarized: set[str] = set()
        script = self._script.script
        for place in places:
            line, input_fingerprint, row_state = script.line(place), script.fingerprints[place], self._row_state(place)
            history = histories.get(self._script.keys[place], ())
            equals[line.scene_id, input_fingerprint] += 1
            if row_state is None:
                continue
            if self._folder.language:
                kept = current.of_translation(history, input_fingerprint, row_state.terms)
            else:
                kept = self._with_summary(current.of_source(history, input_fingerprint), summarized)
            made = [Made.of(each.kind, each.result, input_fingerprint, row_state.text) for each in kept]
            if (copied := row_state.copied_into_game) and all(each.result.text != copied for each in kept):
                is_final = copied == row_state.text
                made.append(Made(by=_COPIED_INTO_GAME, final=is_final, said=None if is_final else copied))
            yield Row(
                scene=line.scene_id,
                speaker=line.speaker,
                source=line.text,
                text=row_state.text,
                check=check_of(row_state.text),
                line=input_fingerprint,
                n=equals[line.scene_id, input_fingerprint],
                corrections=row_state.corrections,
                from_game=row_state.existing and _from_game(row_state.existing, row_state.text),
                results=tuple(made),
            )

    def _with_summary(self, kept: list[StoredResult], summarized: set[str]) -> list[StoredResult]:
        """The line that held a passage's summary may be gone. The first of the file that needs it holds it then."""
        for each in list(kept):
            if (passage := current.passage_of(each)) and passage not in summarized:
                summarized.add(passage)
                if each.result.text is None and (holder := self._summaries.get(passage)):
                    kept[kept.index(each)] = each._replace(result=each.result._replace(text=holder.result.text))
        return kept

    @cached_property
    def _summaries(self) -> dict[str | None, StoredResult]:
        return {current.passage_of(each): each for each in self._store.results.summaries()}

    def _terms(self) -> list[Row]:
        """Only that each was asked about. What was proposed is in the proposals file, where people can change it."""
        histories: dict[int, list[StoredResult]] = {}
        for each in self._store.results.beside_script(self._folder.language):
            histories.setdefault(each.result.key, []).append(each._replace(result=each.result._replace(data=None)))
        return [
            Row(line=key, results=tuple(Made.of(each.kind, each.result, key, None) for each in current.newest(own)))
            for key, own in sorted(histories.items())
        ]


def _from_game(existing: Existing, text: str | None) -> FromGame:
    said = None if existing.text == text else existing.text
    return FromGame(said=said, made_for=existing.made_for, place=existing.place)


def _digest_of(values: Sequence[object]) -> str:
    return digest(to_json(values))
