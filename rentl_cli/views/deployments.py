"""What `serve` and `deploy` say about the deployments that they registered."""

from prefect.settings import get_current_settings

from flows.deployments import Deployed
from rentl_cli.output import console


def print_deployed(deployed: Deployed) -> None:
    out = console()
    nightly, manual = deployed.ids
    out.print(f"{nightly} runs at “{deployed.schedule.cron}”, {deployed.schedule.timezone} time.", soft_wrap=True)
    out.print(f"{manual} runs when you start it, under Deployments in Prefect's UI.", soft_wrap=True)
    for warning in deployed.warnings:
        console(stderr=True).print(warning, style="yellow", soft_wrap=True)


def print_serving(deployed: Deployed, missed: int) -> None:
    print_deployed(deployed)
    if missed:
        console().print(f"Missed runs skipped: {missed}. The next run does their work.", soft_wrap=True)
    console().print(f"The Prefect UI is at {get_current_settings().ui_url}. Ctrl-C stops serving.", soft_wrap=True)
