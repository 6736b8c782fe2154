"""The page on checks, from their classes."""

from rentl_cli.reference.markdown import own_docstring, page, settings_table, table
from rentl_core.checks.base import CHECKS, CheckParameters
from rentl_core.config.describing import settings_of
from rentl_schemas.config.quality import CheckConfig

_INTRODUCTION = """\
Checks run in the qa phase and need no model. One that needs no setting is on by default; the others start once their
table is in `rentl.toml`. Each takes these keys under `[checks.<id>]`, besides its own:"""


def checks_page() -> str:
    checks = {name: CHECKS.load(name) for name in CHECKS.names()}
    common = [*settings_of(CheckConfig), *settings_of(CheckParameters)]
    overview = [
        (f"[`{name}`](#{name})", check.category.value, check.severity.value, "on" if check.on_by_default() else "off")
        for name, check in checks.items()
    ]
    blocks = [_INTRODUCTION, settings_table(common), table(("Check", "Category", "Severity", "By default"), overview)]
    for name, check in checks.items():
        own = [setting for setting in settings_of(check.Parameters) if setting not in common]
        blocks += [f"## {name}", own_docstring(check), settings_table(own)]
    return page("Checks", blocks)
