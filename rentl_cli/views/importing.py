"""What `rentl import` took in, and what it left."""

from rentl_cli.output import console, say
from rentl_schemas.importing import ExportImport

_MOST_LISTED = 20


def show_import(result: ExportImport) -> None:
    out = console()
    for row in result.left_out[:_MOST_LISTED]:
        say(out, "Left out", f"{row.line_id}: {row.reason}", "yellow")
    if len(result.left_out) > _MOST_LISTED:
        out.print(f"  and {len(result.left_out) - _MOST_LISTED:,} more, which --json lists")
    others = {
        "already translated": result.already_translated,
        "untranslated in the file": result.untranslated,
        "left out": len(result.left_out),
    }
    counts = [f"{result.imported:,} imported", *(f"{count:,} {name}" for name, count in others.items() if count)]
    say(out, result.target_language, f"{', '.join(counts)}. Lines still to translate: {result.to_do:,}.")
    if result.unverified:
        warning = f"{result.unverified:,} rows have no source text, so a change to their lines could not be noticed."
        say(out, "Warning", warning, "yellow")
    if result.fixes:
        say(
            out,
            "Warning",
            f"{result.fixes:,} rows have a fix or an approval. `rentl review import` takes those.",
            "yellow",
        )
    if result.imported:
        say(out, "Next", "`rentl plan` shows what a run would still pay for, such as reviewing these lines.")
    elif not result.already_translated:
        say(out, "Next", "Mend the file and import it again, or translate anew: `rentl run-pipeline --start-over`.")
