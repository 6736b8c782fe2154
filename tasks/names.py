"""What a project's things are called on a Prefect server that several games share."""

import hashlib
import re

from rentl_schemas.config import Config


def project_tag(config: Config) -> str:
    return f"project:{config.project.project_name}"


def name_of(config: Config, what: str) -> str:
    """For deployments and work pools, whose names go into addresses."""
    return f"{re.sub(r'[/%&<>?#]', '-', config.project.project_name)}-{what}"


def key_of(config: Config, what: str) -> str:
    """For artifacts and variables, whose keys take only a to z, digits and dashes."""
    name = config.project.project_name
    slug = _slug(name)[:80]
    if slug != name:  # Titles in Japanese would all come out alike.
        slug = f"{slug}-{hashlib.sha256(name.encode()).hexdigest()[:6]}".lstrip("-")
    return f"{slug}-{_slug(what)}"


def _slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-")
