"""A run's phases as a table, while it runs and after."""

from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rentl_core.runs.envelopes import usage_so_far
from rentl_core.runs.progress import run_progress, seconds_left, share_done
from rentl_schemas.primitives import now
from rentl_schemas.reports import RunReport, RunStatus, StepReport, StepStatus

_LOOKS: dict[StepStatus, tuple[str, str]] = {
    "pending": ("waiting", "dim"),
    "running": ("running", "cyan"),
    "completed": ("done", "green"),
    "up_to_date": ("up to date", "green"),
    "stopped": ("stopped", "yellow"),
    "blocked": ("blocked", "yellow"),
    "failed": ("failed", "bold red"),
}


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"


def short_id(run_id: str) -> str:
    """The end of an id is random, while its start is the time."""
    return run_id[-8:]


def verdict(status: RunStatus, needs_attention: bool) -> Text:
    if status == "completed":
        return Text("needs attention", "yellow") if needs_attention else Text("completed", "green")
    return Text(status, {"failed": "bold red", "cancelled": "yellow"}.get(status, "cyan"))


def print_steps(out: Console, report: RunReport) -> None:
    ending = verdict(report.status, report.needs_attention)
    out.print(Text.assemble((report.project_name, "bold"), f"  run {report.run_id}  ", ending), soft_wrap=True)
    out.print()
    out.print(steps_table(report))
    out.print()


def steps_table(report: RunReport) -> Table:
    total, is_running = usage_so_far(report), report.status == "running"
    left = run_progress(report).summary.eta_seconds
    ended = report.completed_at or now()
    time = f"about {duration(max(left, 1))} left" if left else duration((ended - report.started_at).total_seconds())
    table = Table(box=None, pad_edge=False, show_footer=True, header_style="bold", footer_style="bold")
    table.add_column("Phase", "Total", no_wrap=True)
    table.add_column("State", width=12 if is_running else None, no_wrap=True)
    table.add_column("Lines", justify="right", no_wrap=True)
    table.add_column("Tokens", total.tokens_text, justify="right")
    table.add_column("Cost", total.cost_text, justify="right")
    table.add_column("Time", time, justify="right", no_wrap=True)
    for step in report.steps:
        asked = step.usage.request_count > 0
        table.add_row(
            Text(str(step.step), "dim" if step.status == "pending" else ""),
            _state(step, is_running),
            _lines(step),
            step.usage.tokens_text if asked else "",
            step.usage.cost_text if asked else "",
            _time(step),
        )
    return table


def _state(step: StepReport, run_goes_on: bool) -> Text | ProgressBar:
    if step.status == "pending" and not run_goes_on:
        return Text("not run", "dim")
    if step.status == "running" and step.lines_total:
        return ProgressBar(total=1, completed=share_done(step), width=12)
    return Text(*_LOOKS[step.status])


def _lines(step: StepReport) -> str:
    if step.lines_done < step.lines_total:
        return f"{step.lines_done:,}/{step.lines_total:,}"
    lines = step.lines_total or step.metrics.get("line_count") or step.metrics.get("exported_line_count")
    return f"{lines:,.0f}" if lines else ""


def _time(step: StepReport) -> str:
    if (left := seconds_left(step)) is not None:
        return f"{duration(left)} left"
    if step.started_at and step.completed_at:
        return duration((step.completed_at - step.started_at).total_seconds())
    return ""
