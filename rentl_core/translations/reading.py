"""From `translations/` to the store: what a clone, a pull or a person's editor has put into the files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from rentl_core.agents.drafts import Unit
from rentl_core.state.existing import Existing
from rentl_core.state.identity import identify
from rentl_core.state.units import Units
from rentl_core.store.rows import KnownLine, Result, StoredResult
from rentl_core.store.store import Store
from rentl_core.translations.folder import TERMS, Folder, Seen, digest, files_for
from rentl_core.translations.rows import Row, rows_in
from rentl_schemas.lines import Line
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import new_id

_AGENT = "translations/"
"""What a line's history names as the maker."""


class HandEdit(NamedTuple):
    language: str
    file: str
    row: Row
    key: int | None
    """None if the script has no such line."""
    is_exact: bool
    """The line is as it was when the row was written."""


@dataclass
class Pulled:
    """All that the files have and the store lacks."""

    results: defaultdict[tuple[str, str], list[Result]] = field(default_factory=lambda: defaultdict(list))
    """By kind and language, oldest first."""
    retired: dict[int, Line] = field(default_factory=dict[int, Line])
    """Lines that only a teammate's script has. They cost nothing once this one has them too."""
    pins: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    existing: defaultdict[str, list[Existing]] = field(default_factory=lambda: defaultdict(list))
    edits: list[HandEdit] = field(default_factory=list[HandEdit])
    line_count: int = 0
    """The most that the changed files of one language have."""
    seen: list[tuple[Folder, Seen]] = field(default_factory=list[tuple[Folder, Seen]])

    def lines_with_results(self) -> int:
        return len({result.key for results in self.results.values() for result in results if result.key > 0})

    def save(self, store: Store) -> None:
        """Blocks. Save the script and file the edits first."""
        store.lines.add_retired(self.retired)
        for (kind, language), results in self.results.items():
            store.results.add(kind, language, _AGENT, results)
        for folder, seen in self.seen:
            folder.note(store, seen)


class _Found(NamedTuple):
    file: str
    row: Row
    line: Unit | None
    is_exact: bool


def pull(
    folders: Sequence[Folder], store: Store | None, script: Units, past: Callable[[], Sequence[KnownLine]]
) -> Pulled:
    """Blocks, and writes nothing. `past` gives every line that the store knows, in each of its versions."""
    puller = _Puller(store, script, past)
    for folder in folders:
        seen = folder.seen(store)
        digests: dict[str, str] = {}
        rows: dict[str, list[Row]] = {}
        for name in folder.names():
            digests[name] = digest(data := folder.read(name))
            if digests[name] != seen.digests.get(name):
                rows[name] = rows_in(data, f"{folder.name}/{name}")
        if rows:
            puller.take(folder, rows, seen.last_row, unchanged=digests.keys() - rows.keys())
            signatures = {name: signature for name, signature in seen.signatures.items() if name not in rows}
            now = Seen(last_row=seen.last_row, digests=seen.digests | digests, signatures=signatures)
            puller.pulled.seen.append((folder, now))
    return puller.pulled


class _Puller:
    def __init__(self, store: Store | None, script: Units, past: Callable[[], Sequence[KnownLine]]) -> None:
        self._store, self._script, self._past = store, script, past
        self._run_id = new_id()
        self._other_keys: dict[tuple[str | None, str | None, str], int] | None = None
        self._new_keys = count(1)
        self.pulled = Pulled()

    def take(self, folder: Folder, rows: dict[str, list[Row]], last_row: int, unchanged: set[str]) -> None:
        language, terms = folder.language, rows.pop(TERMS, [])
        found = _find_lines(rows, self._script, unchanged)
        self.pulled.line_count = max(self.pulled.line_count, len({(each.row.line, each.row.n) for each in found}))
        by_key: defaultdict[int, list[_Found]] = defaultdict(list)
        for each in found:
            if each.line or each.row.results:
                by_key[each.line.key if each.line else self._key_beside_script(each.row)].append(each)
            if language:
                self._take_peoples(folder, each)
        for row in terms:
            by_key[-abs(row.line)].append(_Found(TERMS, row, None, is_exact=True))
        histories = self._store.results.of_lines(language, by_key.keys()) if self._store else {}
        for key, own in by_key.items():
            for each in _news(self._results(key, own), histories.get(key, ()), last_row):
                self.pulled.results[each.kind, language].append(each.result)

    def _take_peoples(self, folder: Folder, found: _Found) -> None:
        row, keyed, language = found.row, found.line, folder.language
        if row.is_changed_by_hand and row.text and row.text.strip():
            file, key = f"{folder.name}/{found.file}", keyed.key if keyed else None
            self.pulled.edits.append(HandEdit(language, file, row, key, found.is_exact))
        if keyed:
            for name in row.corrections:
                self.pulled.pins[name].append(keyed.key)
        if (held := row.from_game) and (text := held.said or (not row.is_changed_by_hand and row.text)):
            key, line_id = keyed.key if keyed else 0, keyed.line.line_id if keyed and found.is_exact else ""
            self.pulled.existing[language].append(Existing(key, line_id, row.source, text, held.made_for, held.place))

    def _results(self, key: int, found: Sequence[_Found]) -> list[StoredResult]:
        """A merge may have left two rows for a line. The first with a translation wins, so its results go last."""
        ranked = sorted(found, key=lambda each: (not each.is_exact, each.row.text is None))
        answers: dict[tuple[str, int, int], list[StoredResult]] = {}
        for row in (each.row for each in reversed(ranked)):
            own: defaultdict[tuple[str, int, int], list[StoredResult]] = defaultdict(list)
            for made in row.results:
                if not (made.final and (row.text is None or row.is_changed_by_hand)):
                    each = StoredResult(0, made.by, made.result(row, key, self._run_id))
                    own[each.question].append(each)
            answers = {question: earlier for question, earlier in answers.items() if question not in own} | own
        results = [each for own in answers.values() for each in own]
        # Within one run, an edit is taken to be of the translation beside it. That only holds if there is one.
        if len({each.result.input_fingerprint for each in results if each.kind == Phase.TRANSLATE}) > 1:
            return [each._replace(result=each.result._replace(run_id=new_id())) for each in results]
        return results

    def _key_beside_script(self, row: Row) -> int:
        if self._other_keys is None:
            self._other_keys = {(each.scene_id, each.speaker, each.text): each.key for each in self._past()}
            self._new_keys = count(max([0, *(each.key for each in self._past()), *self._script.keys]) + 1)
        if (content := (row.scene, row.speaker, row.source)) not in self._other_keys:
            key = self._other_keys[content] = next(self._new_keys)
            self.pulled.retired[key] = Line(line_id="", scene_id=row.scene, speaker=row.speaker, text=row.source)
        return self._other_keys[content]


def _news(results: Sequence[StoredResult], history: Sequence[StoredResult], last_row: int) -> Iterator[StoredResult]:
    """The files win, as after checking out another branch; but not over a redo that has yet to be written to them."""
    stored: defaultdict[tuple[str, int, int], list[StoredResult]] = defaultdict(list)
    for each in history:
        stored[each.question].append(each)
    last_answers = {each.question: each.result for each in results}
    for each in results:
        earlier, answer = stored.get(each.question), last_answers[each.question]
        if earlier and (each.result.key < 0 or _is_same(answer, earlier[-1])):
            continue
        if not earlier or earlier[-1].row <= last_row or not any(_is_same(answer, other) for other in earlier):
            yield each


def _is_same(answer: Result, stored: StoredResult) -> bool:
    return answer._replace(run_id="") == stored.result._replace(run_id="")


def _find_lines(rows: Mapping[str, Sequence[Row]], script: Units, unchanged: set[str]) -> list[_Found]:
    """By fingerprint, where the script is as it was. Otherwise as a run finds yesterday's lines in today's script."""
    files = files_for(script.script)
    found: list[_Found] = []
    for name in sorted(rows, key=lambda name: files.get(name, [len(script)])[0]):
        equals: defaultdict[tuple[str | None, int], list[Unit]] = defaultdict(list)
        for unit in script.at(files.get(name, ())):
            equals[unit.line.scene_id, unit.fingerprint].append(unit)
        counts = Counter(group for group, _ in {((row.scene, row.line), row.n) for row in rows[name]})
        for row in rows[name]:
            group = equals.get((row.scene, row.line), ())
            is_exact = counts[row.scene, row.line] == len(group) and 1 <= row.n <= len(group)
            found.append(_Found(name, row, group[row.n - 1] if is_exact else None, is_exact))
    if all(each.is_exact for each in found):
        return found
    lines = [script[place] for place in sorted(at for name in files.keys() - unchanged for at in files[name])]
    # Of rows that a merge has doubled, one stands for all.
    numbers: dict[tuple[str, str | None, int, int], int] = {}
    known: dict[int, KnownLine] = {}
    for file, row, keyed, _ in found:
        number = numbers.setdefault((file, row.scene, row.line, row.n), len(numbers) + 1)
        known[number] = KnownLine(number, keyed.line.line_id if keyed else "", row.scene, row.speaker, row.source)
    matched = dict(zip(identify([each.line for each in lines], list(known), known, []).keys, lines, strict=True))
    return [
        each
        if each.is_exact
        else each._replace(line=matched.get(numbers[each.file, each.row.scene, each.row.line, each.row.n]))
        for each in found
    ]
