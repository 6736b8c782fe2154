import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def validate_connection(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Ask each configured model one tiny question, and print the results as JSON. Exits 30 if one fails."""
    import asyncio

    from rentl_cli.output import console, is_piped, print_envelope, print_log_line, reporting_errors
    from rentl_core.command_log import CommandLog
    from rentl_core.config.loading import load_project
    from rentl_core.llm.probe import failure_in, probe_models

    with reporting_errors(envelope=True):
        project = load_project(config)
        log = CommandLog(project, "validate-connection", console=print_log_line)
        with log.running({"config_path": str(config)}):
            report = asyncio.run(probe_models(project))
            failure = failure_in(report)
            log.failure = failure.info if failure else None
    print_envelope(report, log.failure)
    if not is_piped():
        for result in report.results:
            detail = result.error_message or f"answered in {result.duration_ms:,} ms"
            line = f"{result.model_id} at {result.provider_name}: {detail}"
            console(stderr=True).print(line, style="red" if result.status == "failed" else "green", soft_wrap=True)
    if failure:
        raise typer.Exit(failure.exit_code)


def register(app: typer.Typer) -> None:
    app.command("validate-connection", rich_help_panel=Panel.SET_UP)(validate_connection)
