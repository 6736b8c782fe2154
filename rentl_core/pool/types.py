"""Which of Prefect's work pools can run rentl."""

from collections.abc import Mapping
from typing import Any

from rentl_core.errors import ConfigError


def require_rentl_on(name: str, kind: str, template: Mapping[str, Any], job_variables: Mapping[str, Any]) -> None:
    """A process pool runs where rentl was installed. Any other starts a container, from Prefect's image by default."""
    default = template.get("variables", {}).get("properties", {}).get("image", {}).get("default")
    written = template.get("job_configuration", {}).get("image")
    image = str(job_variables.get("image") or default or written or "")
    if kind != "process" and (not image or "{{" in image or "prefecthq/" in image):
        raise ConfigError(
            f"The work pool {name!r} is of type {kind}, and its jobs would start in a container that holds neither "
            "rentl nor the project's folder.",
            "Use a pool of type process; its worker may itself run in a container. Or give this pool an image with "
            "rentl installed, and mount the project's folder in it at the same path.",
        )
