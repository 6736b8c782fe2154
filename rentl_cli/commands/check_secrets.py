import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def check_secrets(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Look for keys in the config, and for a .env that git would publish. Exits with 1 if there are any."""
    from rentl_cli.output import reporting_errors
    from rentl_core.doctor.secrets import exposed_secrets

    with reporting_errors():
        findings = exposed_secrets(config)
    if not findings:
        typer.echo("PASS: No exposed secrets were found.")
        return
    for finding in findings:
        typer.echo(finding)
    typer.echo(f"FAIL: {len(findings)} {'place exposes' if len(findings) == 1 else 'places expose'} a secret.")
    raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command("check-secrets", rich_help_panel=Panel.SET_UP)(check_secrets)
