from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


@contextmanager
def _failing_with_1() -> Generator[None]:
    """Scripts written for release 0.1 expect this code from every failure of `benchmark`."""
    from rentl_cli.output import reporting_errors

    try:
        with reporting_errors():
            yield
    except typer.Exit:
        raise typer.Exit(1) from None


def compare(
    files: Annotated[list[Path], typer.Argument(help="Exports of one script: JSONL, CSV or xlsx.")],
    candidate_names: Annotated[
        str | None, typer.Option(help="A name for each file, separated by commas.", show_default="the file names")
    ] = None,
    judge_model: Annotated[str | None, typer.Option(help="The judge.", show_default="the default model")] = None,
    judge_base_url: Annotated[str | None, typer.Option(help="The judge's server. Then no config is needed.")] = None,
    judge_api_key_env: Annotated[
        str | None, typer.Option(help="The variable that holds the judge's key. Empty for no key.")
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Compare only so many lines, drawn at random.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sample.")] = 0,
    reference: Annotated[
        Path | None, typer.Option(help="A trusted translation to score against. No judge is asked unless named.")
    ] = None,
    language: Annotated[
        str | None, typer.Option("--target-language", "-t", help="The files' language, for term consistency.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write the whole result to this JSON file.")] = None,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Rank translations of one script, by a model's verdicts or against a reference."""
    import asyncio

    from rentl_cli.views.comparison import judging_progress, show_comparison
    from rentl_core.comparison import compare as comparing

    request = comparing.Request(
        paths=files,
        config_path=config,
        names=candidate_names,
        judge_model=judge_model,
        judge_base_url=judge_base_url,
        judge_key_variable=judge_api_key_env,
        sample=sample,
        seed=seed,
        reference=reference,
        language=language,
        output=output,
    )
    with _failing_with_1():
        with judging_progress() as progress:
            comparison = asyncio.run(comparing.compare(request, progress))
        show_comparison(comparison, output)


def download(
    eval_set: Annotated[str | None, typer.Option(help="Has no effect.")] = None,
    slice_name: Annotated[str | None, typer.Option("--slice", help="Has no effect.")] = None,
    output_dir: Annotated[Path | None, typer.Option(help="Has no effect.")] = None,
) -> None:
    """No longer downloads anything; says what to use instead."""
    from rentl_core.errors import InvalidInput

    with _failing_with_1():
        raise InvalidInput(
            "rentl no longer downloads evaluation sets.",
            "Your own script is the better test. Translate part of it with each model "
            "(`rentl run-pipeline --limit 200`), then run `rentl benchmark compare` on the exports.",
        )


def register(app: typer.Typer) -> None:
    benchmark = typer.Typer(help="Measure which translation is better.", no_args_is_help=True)
    benchmark.command("compare")(compare)
    benchmark.command("download")(download)
    app.add_typer(benchmark, name="benchmark", rich_help_panel=Panel.REVIEW)
