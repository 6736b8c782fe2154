"""What is said about a text while it is typed."""

from rentl_core.agents.drafts import Unit
from rentl_core.checks import fit
from rentl_core.formats.wrapping import Wrapper, cells_of
from rentl_web.lines import Lines
from rentl_web.messages import Checked, TextBox, Typed


def check(lines: Lines, typed: Typed) -> Checked:
    place = lines.place_of(typed.line_id)
    unit = lines.drafts[place].unit
    text, fault = lines.mended(place, typed.text)
    found = lines.inspect(place, text) if text.strip() else []
    return Checked(
        text=text,
        tags=lines.tags(place, typed.text),
        fault=fault,
        findings=[finding for finding in found if not fault or finding.message not in fault],
        length=len(unit.markup.plain(text)),
        max_length=unit.line.max_length,
        box=_box(lines, unit, typed.line_id, text),
    )


def _box(lines: Lines, unit: Unit, line_id: str, text: str) -> TextBox | None:
    """The format's, or else that of the `text_box` check."""
    if known := lines.text_boxes.get(line_id):
        return _filled(unit, known.wrapper.wrap(text, known.width, known.rows), known.width, known.rows)
    for spec in lines.state.setup.checks.checks:
        if spec.id == fit.TextBox.id:
            box = fit.TextBox.Parameters.model_validate(spec.parameters, strict=False)
            if unit.line.kind in box.kinds and lines.language in (box.languages or [lines.language]):
                rows = Wrapper(unit.markup).wrap(text, box.width if box.wraps else None)
                return _filled(unit, rows, box.width, box.rows)
    return None


def _filled(unit: Unit, rows: list[str], width: int, most_rows: int | None) -> TextBox:
    shown = "\n".join(map(unit.markup.plain, rows)).rstrip().split("\n")
    return TextBox(width=width, most_rows=most_rows, rows=shown, cells=list(map(cells_of, shown)))
