"""What `rentl doctor` prints."""

from collections.abc import Iterable

from rich.text import Text

from rentl_cli.output import console
from rentl_core.doctor.results import Result, Status, overall

_STYLES = {Status.PASS: "green", Status.WARN: "yellow", Status.FAIL: "bold red"}
_MOST_DETAILS = 20


def show_examination(examination: Iterable[tuple[str, Result]]) -> list[Result]:
    results: list[Result] = []
    for name, result in examination:
        results.append(result)
        _show(name, result.status, _lines(result))
    _show("\nOverall", overall(results), [])
    return results


def _lines(result: Result) -> list[str]:
    lines = [result.message, *(f"- {detail}" for detail in result.details[:_MOST_DETAILS])]
    if len(result.details) > _MOST_DETAILS:
        lines.append(f"- and {len(result.details) - _MOST_DETAILS:,} more")
    return [*lines, f"Fix: {result.fix}"] if result.fix else lines


def _show(name: str, status: Status, lines: list[str]) -> None:
    body = (f"\n  {line}" for line in lines)
    console().print(Text.assemble((f"{name}: ", "bold"), (status.value, _STYLES[status]), *body), soft_wrap=True)
