"""Adds a term to the team's glossary. The rest of the file stays byte for byte."""

import csv
import io

from rentl_core.errors import InvalidInput
from rentl_core.files.atomic import replace_file
from rentl_core.files.delimited import DelimitedGrid
from rentl_core.files.limits import read_bytes
from rentl_core.files.tables import find_table, open_grids
from rentl_core.knowledge.entries import Layout, is_blank, read_entries
from rentl_core.knowledge.glossary import Glossary, glossary_layout
from rentl_core.project import Project
from rentl_schemas.knowledge import Term

_BY_HAND = "Add the term to the glossary by hand."
_FORMULA = ("=", "+", "-", "@")


def add_to_glossary(project: Project, term: Term) -> None:
    """Blocks. Writes nothing unless the glossary, read again, has the term as it was given."""
    config, pattern = project.config, project.config.knowledge.glossary
    if pattern is None:
        advice = 'Create an empty knowledge/glossary.csv, and set glossary = "knowledge/glossary.csv" in [knowledge].'
        raise InvalidInput("The project has no glossary.", advice)
    name = pattern.replace("{language}", term.language)
    path = project.resolve(name, "knowledge.glossary")
    if path.suffix.lower() not in (".csv", ".tsv"):
        raise InvalidInput(f"rentl adds terms only to CSV and TSV files, and not to {name}.", _BY_HAND)
    if any(cell.lstrip().startswith(_FORMULA) for cell in (term.term, term.translation)):
        raise InvalidInput("A spreadsheet would take this term for a formula.", _BY_HAND)
    languages = [term.language] if name != pattern else config.target_languages
    layout, data = glossary_layout(config.source_language, languages), read_bytes(path)
    if is_blank(data):
        separator = "\t" if path.suffix.lower() == ".tsv" else ","
        data = f"{separator.join(['term', *languages, 'note'])}\n".encode("utf-8-sig")
    data = _extended(data, name, layout, term)
    glossary = Glossary()
    glossary.add_file(read_entries(data, name, layout), languages)
    if glossary.problems:
        raise InvalidInput(f"The term does not fit: {glossary.problems[0]}", _BY_HAND)
    if (term.term, term.language, term.translation) not in {
        (t.term, t.language, t.translation) for t in glossary.terms
    }:
        raise InvalidInput(f"{name} cannot hold “{term.translation}” for {term.language} as it is.", _BY_HAND)
    replace_file(path, data)


def _extended(data: bytes, name: str, layout: Layout, term: Term) -> bytes:
    languages = (layout.source_language, *layout.languages)
    grids = open_grids(data, name, encoding=None, language=languages, delimiter=None, sheet=None)
    table = find_table(grids, name, layout.match, [layout.key])
    if not isinstance(table.grid, DelimitedGrid):
        raise InvalidInput(f"{name} is a workbook, which terms cannot be added to.", _BY_HAND)
    cells = [""] * len(table.header)
    # A note that all languages share would change the term for the others.
    notes = [f"note:{term.language}", *["note"] * (len(layout.languages) == 1)]
    for fields, value in (
        (["term"], term.term),
        ([f"translation:{term.language}", "translation"], term.translation),
        (notes, "" if (term.note or "").lstrip().startswith(_FORMULA) else term.note),
    ):
        if columns := [table.fields[field] for field in fields if field in table.fields]:
            cells[columns[0]] = value or ""
    decoded, row = table.grid.decoded, io.StringIO()
    line_end = "\r\n" if "\r\n" in decoded.text else "\n"
    csv.writer(row, delimiter=table.grid.delimiter, lineterminator=line_end).writerow(cells)
    return decoded.encode(decoded.text + ("" if decoded.text.endswith("\n") else line_end) + row.getvalue())
