from hypothesis import given
from hypothesis import strategies as st

from rentl_core.agents.drafts import Unit
from rentl_core.importing.matching import match_rows
from rentl_core.markup.base import markup_for
from rentl_schemas.lines import Line, TranslatedLine

SAID = st.tuples(st.sampled_from(["朝", "夜"]), st.sampled_from(["はい", " はい", "いいえ", "また", "行こう\u3000"]))


@given(st.lists(SAID, max_size=8), st.lists(SAID, max_size=8), st.sampled_from(["line", "renamed"]))
def test_after_any_change_a_row_finds_only_a_line_with_its_source_and_always_a_unique_one(old, new, prefix):
    rows = [
        TranslatedLine(line_id=f"line_{number}", scene_id=scene, source_text=text.strip(), text=f"English {number}")
        for number, (scene, text) in enumerate(old)
    ]
    lines = [Line(line_id=f"{prefix}_{number}", scene_id=scene, text=text) for number, (scene, text) in enumerate(new)]
    matched = match_rows(rows, [(line, Unit(n, n, line, markup_for("generic"))) for n, line in enumerate(lines)])
    assert len(set(matched.values())) == len(matched)
    assert all(rows[index].source_text == unit.line.text.strip() for index, unit in matched.items())
    before, after = [row.source_text for row in rows], [line.text.strip() for line in lines]
    unique = {index for index, source in enumerate(before) if before.count(source) == after.count(source) == 1}
    assert unique <= matched.keys()
