"""Projects with team files, and translations to inspect."""

from rentl_core.checks.base import Subject
from rentl_core.checks.suite import CheckSuite, prepare_checks
from rentl_core.config.loading import load_project
from rentl_core.markup.base import markup_for
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line
from tests.support.projects import make_project


def project_with(folder, files=None, *, languages=("en",), config=None, **knowledge):
    """`files` maps paths to text or bytes; the other keywords are the `[knowledge]` table."""
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_project(make_project(folder, languages=languages, config={"knowledge": knowledge, **(config or {})}))


def suite_with(folder, files=None, *, languages=("en",), **checks):
    return CheckSuite(prepare_checks(project_with(folder, files, languages=languages, config={"checks": checks})))


def term(text, translation, language="en", **fields):
    return Term(term=text, translation=translation, language=language, **fields)


def subject(source, target, pair="ja>en", *, terms=(), twins=(), **line_fields):
    line = Line(line_id="line_1", text=source, **line_fields)
    return Subject(line, target, *pair.split(">"), markup_for(line.markup), terms, twins)
