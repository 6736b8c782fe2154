"""What a model has proposed: one CSV that people may edit, and that rentl only adds to."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.files.atomic import replace_file
from rentl_core.files.delimited import DelimitedGrid
from rentl_core.files.errors import BadFile
from rentl_core.files.git import merge_by_keeping_both, refuse_conflict_marks
from rentl_core.files.limits import read_bytes
from rentl_core.files.sheets import csv_bytes, unguard
from rentl_core.files.tables import Table, find_table, open_grids
from rentl_core.knowledge.cast import character_of
from rentl_core.knowledge.entries import BadEntry, Entry, Layout, from_table, is_blank, is_comment
from rentl_core.knowledge.scripts import key_of
from rentl_core.project import Project
from rentl_schemas.base import Record
from rentl_schemas.knowledge import Character, Term
from rentl_schemas.lines import Problem

_HEADER = ("term", "kind", "language", "translation", "note", "gender", "speech", "address", "aliases")
_REQUIRED = _HEADER[:4]
_UNSTORABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]+")
_KINDS = ("term", "name", "character")


@dataclass
class Proposals:
    """Where a row is repeated, as after a merge in git, the first holds."""

    terms: dict[tuple[str, str], Term] = field(default_factory=dict[tuple[str, str], Term])
    """By language and `key_of` the term."""
    characters: dict[str, Character] = field(default_factory=dict[str, Character])
    problems: list[Problem] = field(default_factory=list[Problem])


class _Waiting(Record):
    """Proposals that their file could not take, as while a spreadsheet has it open. They count all the same."""

    terms: list[Term] = []
    characters: list[Character] = []


def read_proposals(project: Project) -> Proposals:
    """Blocking. The file may be absent."""
    table, waiting = _table(project), _waiting(project)
    if rows := list(_new_rows(_proposals(table, project), waiting.terms, waiting.characters)):
        table = _parsed(_extended(table, rows), project)
    return _proposals(table, project)


def add_proposals(project: Project, terms: Sequence[Term], characters: Sequence[Character]) -> int:
    """Blocking. Returns the number of new rows; what the file already has is never changed or proposed again."""
    project.state_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(project.state_dir / "proposals.lock"):
        table, waiting = _table(project), _waiting(project)
        known = _proposals(table, project)
        if known.problems:
            message = f"{project.config.knowledge.proposals} has rows that cannot be read."
            raise InvalidInput(message, "Mend them and run again.", problems=known.problems)
        new = _Waiting(terms=[*waiting.terms, *terms], characters=[*waiting.characters, *characters])
        rows = list(_new_rows(known, new.terms, new.characters))
        try:
            if rows:
                replace_file(path := _path(project), _extended(table, rows))
                merge_by_keeping_both(path.parent, path.name)
        except OSError:
            replace_file(_waiting_path(project), new.model_dump_json(exclude_defaults=True).encode())
        else:
            _waiting_path(project).unlink(missing_ok=True)
    return len(rows)


def add_waiting_proposals(project: Project) -> str | None:
    """Blocking. A warning, if the file still cannot be written."""
    if _waiting_path(project).exists():
        add_proposals(project, (), ())
    if not _waiting_path(project).exists():
        return None
    return (
        f"{project.config.knowledge.proposals} cannot be written; is it open in a spreadsheet? "
        "The new proposals are in use, and the first run after it is closed adds them to it."
    )


def _waiting_path(project: Project) -> Path:
    return project.state_dir / "waiting_proposals.json"


def _waiting(project: Project) -> _Waiting:
    path = _waiting_path(project)
    return _Waiting.model_validate_json(read_bytes(path)) if path.exists() else _Waiting()


def _path(project: Project) -> Path:
    return project.resolve(project.config.knowledge.proposals, "knowledge.proposals")


def _layout(project: Project) -> Layout:
    return Layout(dict.fromkeys(_HEADER, ()), project.config.source_language, ())


def _table(project: Project) -> Table | None:
    path = _path(project)
    return None if not path.exists() or is_blank(data := read_bytes(path)) else _parsed(data, project)


def _parsed(data: bytes, project: Project) -> Table:
    name = project.config.knowledge.proposals
    refuse_conflict_marks(data.decode(errors="replace"), name)
    languages = (project.config.source_language, *project.config.target_languages)
    grids = open_grids(data, name, encoding=None, language=languages, delimiter=None, sheet=None)
    table = find_table(grids, name, _layout(project).match, _REQUIRED)
    if not isinstance(table.grid, DelimitedGrid):
        raise BadFile(name, "This is a workbook, which proposals cannot be added to.", "Save it as CSV in UTF-8.")
    return table


def _proposals(table: Table | None, project: Project) -> Proposals:
    if table is None:
        return Proposals()
    found = from_table(table, project.config.knowledge.proposals, _layout(project))
    proposals = Proposals(problems=found.problems)
    for guarded in found.entries:
        entry = replace(guarded, cells={name: _unguarded(cell) for name, cell in guarded.cells.items()})
        try:
            _take(entry, proposals, project.config.target_languages)
        except BadEntry as fault:
            proposals.problems.append(entry.problem(str(fault)))
    return proposals


def _take(entry: Entry, proposals: Proposals, targets: Sequence[str]) -> None:
    kind, text = entry.text("kind").lower() or "term", entry.text("term")
    if kind not in _KINDS:
        raise BadEntry(f"{kind!r} is not a kind. {did_you_mean(kind, _KINDS)}")
    if not text:
        raise BadEntry("The term is missing. Write it, or remove the row.")
    if kind == "character":
        character = character_of(entry, "term").model_copy(update={"proposed": True})
        proposals.characters.setdefault(key_of(text), character)
        if not entry.text("translation"):
            return
    language = entry.text("language") or (targets[0] if len(targets) == 1 else "")
    if not language:
        raise BadEntry(f"The language is missing. Write one of {', '.join(targets)}.")
    language = next((target for target in targets if target.lower() == language.lower()), language)
    term = Term(
        term=text,
        language=language,
        translation=entry.text("translation"),
        note=(kind != "character" and entry.text("note")) or None,
        is_name=kind != "term",
        proposed=True,
    )
    proposals.terms.setdefault((language, key_of(text)), term)


def _new_rows(known: Proposals, terms: Sequence[Term], characters: Sequence[Character]) -> Iterator[dict[str, str]]:
    names = [
        Term(term=character.name, language=language, translation=name, is_name=True)
        for character in characters
        for language, name in character.names.items()
    ]
    for character in characters:
        if (key := key_of(_storable(character.name))) and key not in known.characters:
            known.characters[key] = character
            details = character.model_dump(include={"note", "gender", "speech", "address"}, exclude_none=True)
            aliases = "|".join(alias.replace("|", "\\|") for alias in character.aliases)
            yield {"term": character.name, "kind": "character", "aliases": aliases} | details
    for term in (*terms, *names):
        if (key := key_of(_storable(term.term))) and (term.language, key) not in known.terms:
            known.terms[term.language, key] = term
            details = term.model_dump(include={"term", "language", "translation", "note"}, exclude_none=True)
            yield {"kind": "name" if term.is_name else "term"} | details


def _extended(table: Table | None, rows: list[dict[str, str]]) -> bytes:
    """New rows follow the columns and the delimiter that a spreadsheet may have left the file with."""
    columns = {at: name for name, at in table.fields.items()} if table else dict(enumerate(_HEADER))
    width = len(table.header) if table else len(_HEADER)
    cells = [[_uncommented(row.get(columns.get(at, ""), "")) for at in range(width)] for row in rows]
    if table is None or not isinstance(table.grid, DelimitedGrid):
        return csv_bytes([_HEADER, *cells], for_spreadsheet=True)
    guarded = csv.reader(io.StringIO(csv_bytes(cells, for_spreadsheet=True).decode("utf-8-sig"), newline=""))
    text = table.grid.decoded.text
    line_end = "\r\n" if "\r\n" in text else "\n"
    added = io.StringIO()
    csv.writer(added, delimiter=table.grid.delimiter, lineterminator=line_end).writerows(guarded)
    return (text + ("" if text.endswith("\n") else line_end) + added.getvalue()).encode("utf-8-sig")


def _storable(text: str) -> str:
    """Control characters would make the file look binary."""
    return _UNSTORABLE.sub(" ", text).strip()


def _uncommented(cell: str) -> str:
    cell = _storable(cell)
    return f"'{cell}" if is_comment(cell.lstrip("'")) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and is_comment(cell.lstrip("'")) else unguard(cell)
