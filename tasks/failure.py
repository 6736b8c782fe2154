"""What a failed phase says on its own page: which shards and lines, why, and what to do."""

from rentl_core.runs.run import Run
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.phases import Step
from rentl_schemas.reports import ShardFailure
from tasks.logs import log
from tasks.markdown import leave, table, text

_SHARDS_LOGGED = 5
_ROWS = 100


async def explain_failure(run: Run, step: Step, error: ErrorInfo) -> None:
    redact, shards = run.journal.redact, run.journal.step(step).failed_shards
    for shard in shards[:_SHARDS_LOGGED]:
        log("error", f"“{shard.shard}” left {shard.line_count:,} lines undone, such as {', '.join(shard.line_ids)}.")
    await leave(
        run.project.config,
        f"failed {step}",
        f"Why {step} failed, and what to do",
        f"# {text(step)} failed",
        text(error.message),
        f"**What to do:** {text(error.next_action)}",
        table(["Problem"], ([redact(str(each))] for each in error.problems[:_ROWS]), len(error.problems)),
        table(
            ["Shard", "Lines left", "What went wrong"],
            ([each.shard, each.line_count, redact(each.error.message)] for each in shards[:_ROWS]),
            len(shards),
        ),
        _lines_left(run, shards),
    )


def _lines_left(run: Run, shards: list[ShardFailure]) -> str:
    if not shards:
        return ""
    wanted = {line_id for shard in shards for line_id in shard.line_ids}
    lines = [line for line in run.survey.lines if line.line_id in wanted][:_ROWS]
    rows = ([line.line_id, line.scene_id, line.speaker, line.text] for line in lines)
    return table(["Line", "Scene", "Speaker", "Text"], rows, sum(shard.line_count for shard in shards))
