"""The steps that `prefect.yaml` calls, since a YAML file cannot read a project's config."""

import asyncio
import json
import os
from pathlib import Path
from typing import Any

from prefect.deployments.steps.core import run_steps


async def read_project() -> dict[str, Any]:
    """The project is the one that RENTL_CONFIG names, or else the `rentl.toml` in the current folder."""
    # Imported here, so that a worker which only pulls does not load the whole pipeline.
    from flows.deployments import cron_of, prepare_server, pull_steps
    from rentl_core.config.loading import load_project
    from rentl_schemas.config.operations import ScheduleConfig
    from tasks.names import name_of, project_tag

    named = os.environ.get("RENTL_CONFIG")
    path = await asyncio.to_thread(Path(named or "rentl.toml").resolve)
    if named or await asyncio.to_thread(path.exists):
        project = await asyncio.to_thread(load_project, path)
        config, steps, schedule = project.config, pull_steps(project), cron_of(project.config.schedule)
        names = {"nightly": name_of(config, "nightly"), "manual": name_of(config, "manual"), "tag": project_tag(config)}
        warnings = await prepare_server(project)
    else:
        steps, schedule = [], cron_of(ScheduleConfig())
        names = {"nightly": "rentl-nightly", "manual": "rentl-manual", "tag": "rentl"}
        warnings = [f"There is no {path} yet. Create it with `rentl init`, or set RENTL_CONFIG, and deploy again."]
    for warning in warnings:
        print(warning)
    return {
        **names,
        "config_path": str(path),
        "cron": schedule.cron,
        "timezone": schedule.timezone,
        # Prefect would fill in or drop the steps' own placeholders before their time.
        "pull": json.dumps(steps).replace("{{", r"\u007b\u007b"),
    }


async def pull_project(steps: str) -> dict[str, Any]:
    """`steps` is the `pull` of `read_project`."""
    await run_steps(json.loads(steps))
    return {}
