"""The page on `rentl.toml`, from its models."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from rentl_cli.reference.markdown import own_docstring, page, settings_table
from rentl_core.config.describing import settings_of
from rentl_core.config.json_schema import SCHEMA_FILE
from rentl_core.config.layout import Table, tables_of
from rentl_core.formats.base import FORMATS
from rentl_schemas.config import Config

_INTRODUCTION = f"""\
`rentl init` writes a working `rentl.toml`. Types are strict and unknown keys are refused; every fault is reported with
its line. Give either `[endpoint]` or `[endpoints]`. `rentl schema` prints the [JSON Schema]({SCHEMA_FILE}), which
editors find through the config's first line, `#:schema ./{SCHEMA_FILE}`.

Variables come from the process, then from `.env`, then from `.env.local`, both beside the config. An empty value in
`.env` yields to `.env.local`. Values are literal: `$` refers to nothing."""


def config_page() -> str:
    blocks = [_INTRODUCTION, settings_table(settings_of(Config)), *_sections(Config, (), "##")]
    blocks += ["## Options of the formats", "These go in `[project.formats.options]`."]
    for name in FORMATS.names():
        options = FORMATS.load(name).Options
        if options.model_fields:
            blocks += [f"### {name}", settings_table(settings_of(options))]
            blocks += _sections(options, ("project", "formats", "options"), "####")
    return page("Config", blocks)


def _sections(root: type[BaseModel], path: tuple[str, ...], level: str) -> Iterator[str]:
    """One for each kind of table inside `root`, however many places take it."""
    places: defaultdict[type[BaseModel], list[Table]] = defaultdict(list)
    for table in list(tables_of(root, path))[1:]:
        places[table.model].append(table)
    for model, tables in places.items():
        first, *others = (f"`{table.header}`" for table in sorted(tables, key=lambda table: len(table.path)))
        yield f"{level} {first}"
        yield f"The same keys go in {', '.join(others)}." if others else ""
        yield own_docstring(model)
        yield settings_table(settings_of(model))
