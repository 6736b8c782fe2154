from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table

from rentl_cli.output import console, is_piped
from rentl_schemas.comparison import Comparison, PairwiseSummary


@contextmanager
def judging_progress() -> Generator[Callable[[int, int], None]]:
    if is_piped():
        yield lambda done, total: None
        return
    columns = ("Judging", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def show_comparison(comparison: Comparison, output: Path | None) -> None:
    out = console()
    sample = "" if comparison.seed is None else f", a sample with seed {comparison.seed}"
    judge = f", judged by {comparison.judge_model}" if comparison.judge_model else ""
    out.print(f"Ranking on {comparison.lines:,} lines{sample}{judge}", style="bold", soft_wrap=True)
    out.print(_ranking(comparison))
    for pair in comparison.pairwise_summaries:
        out.print(f"\n{pair.candidate_a_name} against {pair.candidate_b_name}", style="bold", soft_wrap=True)
        out.print(_win_rates(pair))
    out.print()
    if comparison.terms_from:
        terms = "the glossary's terms" if comparison.terms_from == "glossary" else "names that recur in the reference"
        out.print(f"Term consistency counts {comparison.reference_scores[0].term_uses:,} uses of {terms}.")
    if comparison.judge_model:
        usage = comparison.usage
        out.print(
            f"Requests: {usage.request_count:,}. Tokens: {usage.tokens_text}. Cost: {usage.cost_text}. "
            f"Stored verdicts reused: {comparison.verdicts_reused:,}.",
            soft_wrap=True,
        )
    for warning in comparison.warnings:
        out.print(warning, style="yellow", soft_wrap=True)
    if output:
        out.print(f"Wrote {output}", soft_wrap=True)


def _table(first: str, *figures: str) -> Table:
    table = Table(box=None)
    table.add_column(first, overflow="fold")
    for title in figures:
        table.add_column(title, justify="right", overflow="fold")
    return table


def _ranking(comparison: Comparison) -> Table:
    cells: dict[str, dict[str, str]] = {name: {} for name in comparison.overall_ranking}
    for rating in comparison.elo_ratings:
        cells[rating.candidate_name]["Elo"] = f"{rating.rating:.1f}"
    for score in comparison.reference_scores:
        consistency = "n/a" if score.term_consistency is None else f"{score.term_consistency:.1%}"
        cells[score.candidate_name] |= {"chrF": f"{score.chrf:.1f}", "Term consistency": consistency}
    table = _table("Candidate", *cells[comparison.overall_ranking[0]])
    for place, (name, figures) in enumerate(cells.items(), 1):
        table.add_row(f"{place}. {name}", *figures.values())
    return table


def _win_rates(pair: PairwiseSummary) -> Table:
    table = _table("Wins", pair.candidate_a_name, pair.candidate_b_name, "tie")
    counts = (pair.candidate_a_wins, pair.candidate_b_wins, pair.ties)
    table.add_row("overall", *(f"({count:,}) {count / (pair.total_comparisons or 1):.1%}" for count in counts))
    for dimension, rates in pair.dimension_win_rates.items():
        table.add_row(dimension.replace("_", " "), *(f"{rate:.1%}" for rate in rates.values()))
    return table
