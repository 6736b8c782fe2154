"""What is said about a text while it is typed."""

from rentl_core.checks import fit
from rentl_core.formats.wrapping import Wrapper, cells_of
from rentl_core.ledger.drafts import Unit
from rentl_schemas.lines import LineKind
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
        box=_box(lines, unit, text),
    )


def _box(lines: Lines, unit: Unit, text: str) -> TextBox | None:
    """The `text_box` check's, or else that of a format which wraps text to the `width` that it is given."""
    wraps, width, most_rows = True, None, None
    for spec in lines.ledger.setup.checks.checks:
        if spec.id == fit.TextBox.id:
            box = fit.TextBox.Parameters.model_validate(spec.parameters, strict=False)
            if unit.line.kind in box.kinds and lines.language in (box.languages or [lines.language]):
                wraps, width, most_rows = box.wraps, box.width, box.rows
    if width is None and unit.line.kind is LineKind.DIALOGUE:
        width = lines.project.config.project.formats.options.get("width")
    if not isinstance(width, int):
        return None
    rows = Wrapper(unit.markup).wrap(text, width if wraps else None)
    shown = "\n".join(map(unit.markup.plain, rows)).rstrip().split("\n")
    return TextBox(width=width, most_rows=most_rows, rows=shown, cells=list(map(cells_of, shown)))
