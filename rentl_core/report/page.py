"""A run as one HTML page that needs no other file and no network."""

import base64
import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.resources import files

import jinja2
import langcodes

from rentl_core.outcomes import LineOutcome
from rentl_core.report.script_data import script_data
from rentl_schemas.reports import RunReport
from rentl_schemas.usage import Usage

MOST_LINES = 10_000
"""Of the script, in a run's report."""
_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}


def render_report(report: RunReport, outcomes: Mapping[str, Sequence[LineOutcome]], source_language: str) -> bytes:
    """Blocking. The summary is plain HTML; the script is packed, and the browser draws a page of it at a time."""
    codes = {source_language, *outcomes, *(language.target_language for language in report.languages)}
    languages = {code: language_facts(code) for code in sorted(codes)}
    data = script_data(outcomes, report.run_id) | {"source_language": source_language, "languages": languages}
    encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    style, script = _asset("colours.css") + _asset("page.css"), _asset("page.js")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(number="{:,}".format, duration=_duration)  # pyright: ignore[reportUnknownMemberType]
    page = environment.from_string(_asset("page.html")).render(
        report=report,
        shared=shared_usage(report),
        languages=languages,
        source_language=source_language,
        has_script=any(outcomes.values()),
        shown=len(data["id"]),
        is_excerpt=any(len(outcomes.get(each.target_language, ())) < each.lines for each in report.languages),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        packed=base64.b64encode(gzip.compress(encoded, compresslevel=4, mtime=0)).decode(),
    )
    return page.encode(errors="replace")


def shared_usage(report: RunReport) -> Usage:
    """That of the phases which serve all languages. With the languages' own, it makes up the run's total."""
    return sum((each for each in report.token_usage_by_phase if each.target_language is None), Usage())


def _asset(name: str) -> str:
    return files("rentl_core.report").joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def language_facts(code: str) -> dict[str, str]:
    language = langcodes.Language.get(code)
    direction = "rtl" if language.maximize().script in _RIGHT_TO_LEFT_SCRIPTS else "ltr"
    return {"name": language.display_name(), "dir": direction}


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
