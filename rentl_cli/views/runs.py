"""The list of runs, and the story of one."""

from collections import defaultdict

from rich.console import Console
from rich.table import Table

from rentl_cli.output import console, print_error, say
from rentl_cli.views.steps import duration, print_steps, short_id, verdict
from rentl_cli.views.summary import print_set_aside, short_path
from rentl_core.errors import some_of
from rentl_core.inspection.runs import RunList, RunStory
from rentl_schemas.phases import Step
from rentl_schemas.reports import StepReport

_SHARDS_SHOWN = 8
_LINES_SHOWN = 50


def show_runs(listed: RunList) -> None:
    out = console()
    if not listed.runs:
        out.print("This project has no runs yet. Start one with `rentl run-pipeline`.")
        return
    table = Table("Run", "Started", "State", box=None, pad_edge=False, header_style="bold")
    for title in ("Time", "Tokens", "Cost"):
        table.add_column(title, justify="right", overflow="fold")
    for run in listed.runs:
        table.add_row(
            short_id(run.run_id),
            f"{run.started_at.astimezone():%Y-%m-%d %H:%M}",
            verdict(run.status, run.needs_attention),
            duration((run.completed_at - run.started_at).total_seconds()) if run.completed_at else "",
            run.usage.tokens_text,
            run.usage.cost_text,
        )
    out.print(table)
    if older := listed.total - len(listed.runs):
        out.print(f"and {older:,} older, which --limit {listed.total} lists")
    out.print("\n`rentl inspect RUN` tells more.", style="dim")


def show_run(story: RunStory) -> None:
    out = console()
    print_steps(out, story)
    for step in story.steps:
        if step.error or step.failed_shards or step.status == "stopped":
            _show_trouble(out, step)
    _show_blocked(out, story)
    if story.failed_requests:
        out.print("What the endpoints said", style="bold")
        for failed in story.failed_requests:
            times = "once" if failed.count == 1 else f"{failed.count:,} times"
            say(out, f"  {Step(failed.phase, failed.language)}, {failed.model}, {times}", failed.error, "dim")
        out.print()
    if story.token_usage_by_model:
        _show_spending(out, story)
    if story.script:
        say(out, "Script", str(story.script))
    print_set_aside(out, story, _LINES_SHOWN)
    for warning in story.warnings:
        say(out, "Warning", warning, "yellow")
    if story.log_file:
        say(out, "Log", short_path(story.log_file))
    if story.flow_run_id:
        say(out, "Prefect", story.flow_run_url or f"flow run {story.flow_run_id}")
        out.print("  If that server has stopped, `rentl ui` shows the run again.", style="dim")
    if story.error and not any(step.error for step in story.steps):
        print_error(story.error, out)
    elif story.message and not story.error:
        say(out, "Needs attention" if story.needs_attention else "Result", story.message)


def _show_trouble(out: Console, step: StepReport) -> None:
    out.print(f"{step.step} {step.status}", style="bold red" if step.error else "bold yellow")
    if step.error:
        print_error(step.error, out)
    elif step.message:
        out.print(step.message, soft_wrap=True)
    for shard in step.failed_shards[:_SHARDS_SHOWN]:
        say(out, "Shard", shard.shard)
        more = f" and {shard.line_count - len(shard.line_ids):,} more" if shard.line_count > len(shard.line_ids) else ""
        out.print(f"  Left undone: {', '.join(shard.line_ids)}{more}", soft_wrap=True)
        if step.error is None or shard.error.message not in step.error.message:
            out.print(f"  {shard.error}", soft_wrap=True)
    if len(step.failed_shards) > _SHARDS_SHOWN:
        out.print(f"and {len(step.failed_shards) - _SHARDS_SHOWN:,} more shards, which --json lists")
    out.print()


def _show_blocked(out: Console, story: RunStory) -> None:
    blocked: defaultdict[str, list[str]] = defaultdict(list)
    for step in story.steps:
        if step.status == "blocked":
            blocked[step.message].append(str(step.step))
    for why, names in blocked.items():
        say(out, "Blocked", f"{some_of(names, 20)}. {why}\n", "bold yellow")


def _show_spending(out: Console, story: RunStory) -> None:
    table = Table("Phase", box=None, pad_edge=False, header_style="bold")
    table.add_column("Model", overflow="fold")
    for title in ("Requests", "Tokens", "Cost"):
        table.add_column(title, justify="right", overflow="fold")
    for used in story.token_usage_by_model:
        step = Step(used.phase, used.target_language or "")
        table.add_row(str(step), used.model, f"{used.request_count:,}", used.tokens_text, used.cost_text)
    out.print(table)
    if story.waste_ratio:
        out.print(f"Failed and repeated requests took {story.waste_ratio:.1%} of the tokens.")
    out.print()
