"""From the path of a `rentl.toml` to a `Project`."""

from pathlib import Path

from rentl_core.config.document import read_document
from rentl_core.config.environment import read_environment
from rentl_core.config.migration import CURRENT_VERSION, Migration, plan_migration, version_of
from rentl_core.config.notices import idle_settings
from rentl_core.config.paths import resolve_paths
from rentl_core.config.validation import validate
from rentl_core.project import Project
from rentl_schemas.config import Config


def load_project(config_path: Path) -> Project:
    """Blocks. A config of an older schema is rewritten, after a backup, once it has proved valid."""
    document = read_document(config_path)
    migration = plan_migration(document)
    config = validate(migration.after if migration else document)
    places = resolve_paths(document, config)
    variables = read_environment(document.path.parent, _variables_named_in(config))
    notices = [*idle_settings(config), *variables.notices]
    if migration:
        notices.insert(0, _apply(migration))
    elif (version := version_of(document)) and version > CURRENT_VERSION:
        notices.insert(0, f"{document.path.name} has schema {version}, but this rentl knows only {CURRENT_VERSION}.")
    return Project(config, document.path, *places, environment=variables.values, notices=tuple(notices))


def _variables_named_in(config: Config) -> list[str]:
    names = [name for endpoint in config.all_endpoints for name in (endpoint.api_key_env, endpoint.base_url_env)]
    return [name for name in (*names, config.store.url_env) if name]


def _apply(migration: Migration) -> str:
    try:
        return migration.write()
    except OSError:
        return f"Migrated {migration.before.path.name} {migration} in memory only, since it cannot be written."
