"""Against the real engine. Needs Debian's renpy, renpy-thequestion and renpy-demo."""

import itertools
import shutil
from pathlib import Path

import pytest

from rentl_core.demo import DEMO_PROJECT
from rentl_core.errors import IngestError
from rentl_core.markup.base import markup_for
from rentl_schemas.lines import LineKind
from tests.support.format_contract import HOSTILE
from tests.support.renpy import engine_command, engines_lines, files_in, renpy_format, run_engine, save

pytestmark = pytest.mark.opt_in

GAMES = {
    "the_question": Path("/usr/share/games/renpy/the_question"),
    "tutorial": Path("/usr/share/games/renpy/demo"),
    "night_post": DEMO_PROJECT,
}


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return lambda name: shutil.copytree(GAMES[name], tmp_path / name, ignore_dangling_symlinks=True)


def hostile_translations(lines):
    translations = {}
    for line, junk in zip(lines, itertools.cycle([*HOSTILE, "{b}[x]5%s", "a\u00a0b\u3000  c", '"""'])):
        markup = markup_for(line.markup)
        if markup.has_words(line.text):
            masked = markup.mask(line.text)
            translations[line.line_id] = markup.restore(f"{junk} {masked.text}", masked)
    return translations


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("refreshed", [True, False], ids=["refreshed", "from-another-language"])
def test_the_engine_reads_exactly_what_we_read_and_wrote(copy_of, name, refreshed):
    base = copy_of(name)
    game = base / "game"
    format_ = renpy_format(engine=engine_command())
    if refreshed:
        format_.refresh(game, base)
    files = files_in(game)
    script = format_.read(files)
    assert script.problems == []
    translations = hostile_translations(script.lines)
    save(game, format_.write(files, "de", translations).files)

    lint = run_engine(base, "lint", "--error-code")
    assert lint.returncode == 0, lint.stdout + lint.stderr

    engines = engines_lines(base)
    dialogue = {line.line_id: [line.text] for line in script.lines if line.kind is LineKind.DIALOGUE}
    if refreshed:
        assert dialogue == engines["source"]
    for line in script.lines:
        expected = translations.get(line.line_id, line.text)
        if line.kind is LineKind.DIALOGUE:
            assert engines["german"][line.line_id] == [expected]
            expected % {}  # As the engine does when it shows the line; lint misses a bare percent sign.
        else:
            assert engines["strings"].get(line.text, line.text) == expected


def test_a_script_that_the_engine_refuses_stops_the_refresh_with_its_words(copy_of):
    base = copy_of("night_post")
    (base / "game" / "broken.rpy").write_text("label broken:\n    not a statement\n", encoding="utf-8")
    with pytest.raises(IngestError, match=r'broken\.rpy", line 2'):
        renpy_format(["fr"], engine=engine_command()).refresh(base / "game", base)
