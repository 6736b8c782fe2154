import csv

import pytest

from rentl_core.corrections.reading import read_corrections
from tests.rentl_core.state.test_repeats import GREETING, configure, open_shop
from tests.support.commands import said


@pytest.fixture
def review(game):
    """Exports a sheet, fills in the greeting's last row, imports it, and gives the greeting's rows."""
    configure(game)
    for number in (1, 2, 3):
        open_shop(game, number)
    game.run()
    sheet = game.folder / "sheet.csv"

    def review_(*flags, **cells):
        said(game, "review", "export", "-o", sheet, "--force", *flags)
        rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
        greetings = [row for row in rows if row["source"] == GREETING]
        greetings[-1].update(cells)
        with sheet.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
        said(game, "review", "import", sheet)
        return greetings

    return review_


def filed(game):
    return [entry.text if entry.kind == "correction" else entry.kind for entry in read_corrections(game.project)]


def test_one_row_settles_all_repeats_and_one_can_still_be_fixed_alone(game, review):
    [row] = review(fix="Welcome!")
    assert "stands for 3" in row["state"]
    assert filed(game) == ["Welcome!"] * 3
    assert len(review("--each-repeat", fix="Hello!")) == 3
    assert filed(game) == ["Welcome!", "Welcome!", "Hello!"]
    assert [row["translation"] for row in review()] == ["Welcome!", "Hello!"]


def test_a_repeat_with_a_comment_gets_its_own_row(game, review):
    review("--each-repeat", comment="Too cold here?")
    rows = review(approve="yes")
    assert ["stands for 2" in row["state"] for row in rows] == [True, False]
    assert filed(game) == ["approval"]
