"""What the page and the server tell each other. Both ship together, so none of this is a public interface."""

from typing import Literal

from pydantic import Field

from rentl_core.files.limits import MAX_LINE_CHARACTERS
from rentl_core.outcomes import Origin
from rentl_schemas.base import Record
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Term
from rentl_schemas.review import FiledCorrection, LeftAlone, Progress, Replacement, ReviewState

PAGE_ROWS = 100

Show = Literal["all", "unreviewed", "needs_review", "findings", "set_aside", "untranslated", "reviewed"]


class Language(Record):
    code: str
    name: str
    dir: str


class About(Record):
    name: str
    folder: str
    """The browser keeps unsaved texts under this."""
    source: Language
    targets: list[Language]


class Run(Record):
    run_id: str
    started_at: str


class Overview(Record):
    revision: int
    lines: int
    to_do: int
    checks: list[str]
    """The ids of those that run while a text is typed."""
    whole: Progress
    scenes: list[Progress]
    speakers: list[str]
    runs: list[Run]
    """Newest first."""
    warnings: list[str]


class Pulse(Record):
    revision: int
    """It grows whenever a line may have changed."""
    is_running: bool


class Filters(Record):
    """A line must pass all that are given."""

    show: Show = "all"
    scene: str | None = None
    speaker: str | None = None
    since: str | None = None
    """Only lines whose text this run or a later one made."""
    q: str = ""


class Window(Filters):
    start: int | None = None
    """A place in the script. Unlike a page number, it holds while lines drop out of the filter."""
    line: str | None = None
    """Without `start`: the page that holds this line."""


class Row(Record):
    line_id: str
    version: str
    """Of the source, the text and the decisions on it. A save names the one that its author saw."""
    scene: str | None
    speaker: str | None
    source: str
    text: str | None
    tags: list[str]
    """Those of the source and of the text."""
    origin: Origin
    state: ReviewState | None
    findings: tuple[Finding, ...]
    reason: str | None
    by: str | None
    uses: int
    """How often the game has this interface string or name. A save changes them all."""
    repeats: int
    """How many other lines of an RPG read the same. A save changes them too, unless it is for this line alone."""


class Page(Record):
    rows: list[Row]
    total: int
    before: int
    previous: int | None
    next: int | None


class LineIds(Record):
    line_ids: list[str] = Field(max_length=PAGE_ROWS)


class Typed(Record):
    line_id: str
    text: str = Field(max_length=MAX_LINE_CHARACTERS)


class TextBox(Record):
    width: int
    """In half-width cells."""
    most_rows: int | None
    rows: list[str]
    cells: list[int]
    """The width of each row."""


class Checked(Record):
    text: str
    """As it would be saved, with its markup mended."""
    tags: list[str]
    fault: str | None
    """Why it cannot be saved."""
    findings: list[Finding]
    length: int
    max_length: int | None
    box: TextBox | None


class Save(Typed):
    version: str
    is_alone: bool = False


class Comment(Record):
    line_id: str
    version: str
    comment: str = Field(min_length=1, max_length=2_000)


class Saved(Record):
    row: Row
    is_conflict: bool = False
    """Nothing was saved, and `row` is what the line has become."""
    revision: int
    whole: Progress
    scenes: list[Progress]
    """Those that changed."""
    lines: int
    """How many changed."""


class Restored(Record):
    line_id: str
    lines: int
    changed_since: int


class Version(Record):
    """A text that the line has had from a model, or the reason that it got none."""

    agent: str
    model: str | None
    date: str | None
    is_text: bool
    text: str


class Similar(Record):
    line_id: str
    source: str
    text: str
    percent: int


class Details(Record):
    note: str | None
    context: str | None
    terms: list[Term]
    decisions: list[FiledCorrection]
    versions: list[Version]
    """Newest first."""
    similar: list[Similar]


class Ask(Record):
    line_id: str
    instruction: str = Field(default="", max_length=2_000)


class Quote(Record):
    model: str
    tokens: int
    cost: str


class Suggestion(Quote):
    text: str


class Replace(Record):
    old: str
    new: str
    whole_words: bool = False
    ignore_case: bool = False
    is_regex: bool = False
    filters: Filters = Filters()


class ConfirmedReplace(Replace):
    revision: int
    """That of the preview."""
    skipped: list[str] = []


class Preview(Record):
    revision: int
    total: int
    lines: list[Replacement]
    left_alone_total: int
    left_alone: list[LeftAlone]


class ProposedTerm(Record):
    term: str
    translation: str = Field(min_length=1)


class LineCount(Record):
    lines: int
