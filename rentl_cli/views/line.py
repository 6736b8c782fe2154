"""The history of one line, for people."""

from collections.abc import Iterator, Sequence

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rentl_cli.output import console
from rentl_cli.views.steps import short_id
from rentl_core.findings import signature
from rentl_core.inspection.lines import Answer, CurrentTranslation, LineStory
from rentl_core.outcomes import Origin
from rentl_core.store.rows import Outcome
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Term
from rentl_schemas.usage import Usage

_ORIGINS: dict[Origin, str] = {
    "model": "translated by a model",
    "edited": "translated by a model, then edited",
    "correction": "corrected by a person",
    "existing": "already translated in the game's files",
    "copied": "needs no model",
    "set_aside": "set aside",
    "to_do": "not translated yet",
}

_Row = tuple[str, str | Text | None]


def show_line(story: LineStory) -> None:
    line = story.line
    about: list[_Row] = [
        ("Source", line.text),
        *(("Earlier", source) for source in reversed(story.earlier_sources)),
        ("Speaker", line.speaker),
        ("Scene", line.scene_id),
        ("Route", line.route),
        ("File", line.file),
        ("Summary", story.scene_summary),
        *(("Note", note) for note in (line.note, *story.notes)),
    ]
    title = f"{line.line_id}{', which has left the script' if story.is_retired else ''}"
    _section(title, [*about, *_history(story, None)])
    by_language = {each.target_language: each for each in story.languages}
    for language in dict.fromkeys([*by_language, *(each.target_language for each in story.answers)]):
        if language:
            current = by_language.get(language)
            title = f"{language}: {_how_it_stands(current)}" if current else language
            console().print()
            _section(title, [*(_present(current) if current else ()), *_history(story, language)])


def _how_it_stands(current: CurrentTranslation) -> str:
    origin = "approved by a person" if current.state == "approved" else _ORIGINS[current.origin]
    return f"{origin}; needs review" if current.state == "needs_review" else origin


def _section(title: str, rows: Sequence[_Row]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True, min_width=len("Run 01234567"))
    table.add_column(overflow="fold")
    for label, value in rows:
        if value:
            table.add_row(label, value)
    out = console()
    out.print(title, style="bold")
    out.print(Padding.indent(table, 2))


def _present(current: CurrentTranslation) -> Iterator[_Row]:
    yield "Now", current.text
    yield "Reason", current.reason
    for entry in current.entries:
        said = entry.comment if entry.kind == "comment" else " / ".join(filter(None, (entry.text, entry.comment)))
        yield entry.kind.capitalize(), Text.assemble(said or "", (signature(entry), "dim"))
    yield from (("Term", _term(term)) for term in current.terms)
    yield from (("Finding", _finding(finding)) for finding in current.findings)


def _history(story: LineStory, language: str | None) -> Iterator[_Row]:
    last_run = None
    for answer in (each for each in story.answers if each.target_language == language):
        yield f"Run {short_id(answer.run_id)}" if answer.run_id != last_run else "", _maker(answer)
        last_run = answer.run_id
        yield from (("", said) for said in (answer.text, *answer.notes, *map(_finding, answer.findings)))


def _maker(answer: Answer) -> Text:
    details = [] if answer.outcome == Outcome.DONE else [answer.outcome.replace("_", " ")]
    if answer.model:
        tokens = f"{answer.tokens:,.0f} tokens" if answer.tokens else "tokens unknown"
        details += [answer.model, tokens, _cost(answer.cost_usd)]
    return Text.assemble((answer.agent, "cyan"), (f" ({', '.join(details)})" if details else "", "dim"))


def _cost(dollars: float | None) -> str:
    if dollars is None:
        return "cost unknown"
    return f"${dollars:.6f}" if 0 < dollars < 0.01 else Usage(cost_usd=dollars).cost_text


def _term(term: Term) -> str:
    remarks = [term.note, *(f"never {word}" for word in term.forbidden), "proposed" if term.proposed else None]
    said = "; ".join(filter(None, remarks))
    return " = ".join(filter(None, [term.term, term.translation])) + (f" ({said})" if said else "")


def _finding(finding: Finding) -> str:
    return f"{finding.severity}, {finding.check}: {finding.message}"
