import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.fingerprints import fingerprint
from rentl_core.state.identity import identify
from rentl_core.store.rows import KnownLine
from rentl_schemas.lines import Line


def numbered(texts, scene="s"):
    return [Line(line_id=str(number), text=text, scene_id=scene) for number, text in enumerate(texts)]


def keys_after(before, after):
    """Yesterday's lines have the keys 1, 2, 3 and so on."""
    known = {
        key: KnownLine(key, line.line_id, line.scene_id, line.speaker, line.text) for key, line in enumerate(before, 1)
    }
    return identify(after, list(known), known, [])


@pytest.mark.parametrize(
    ("before", "after", "keys"),
    [
        ("a|b|c", "a|x|b|c", [1, 4, 2, 3]),
        ("a|b|c", "c|a|b", [3, 1, 2]),
        ("Who?|Yes.|Why?|Yes.", "So?|Yes.|Who?|Yes.|Why?|Yes.", [5, 6, 1, 2, 3, 4]),
        ("a|The gate is shut.|b", "x|a|The gate is shut tight.|b", [4, 1, 2, 3]),
        ("a|The gate is shut.|b", "a|Good morning!|b", [1, 2, 3]),
        ("a|The gate is shut.|b", "x|a|Good morning!|b", [4, 1, 5, 3]),
    ],
)
def test_a_line_keeps_its_key_when_ids_only_count_positions(before, after, keys):
    assert keys_after(numbered(before.split("|")), numbered(after.split("|"))).keys == keys


def test_changes_are_counted_by_kind():
    changes = keys_after(
        numbered(["a", "The gate is shut.", "b", "c"]), numbered(["a", "The gate is open.", "c"])
    ).changes
    assert str(changes) == "3 lines: 1 changed, 1 moved, 1 retired"


scripts = st.lists(st.sampled_from(["Yes.", "No.", "Yes!", "Well…", "The end."]), max_size=12).map(numbered)


@given(scripts, scripts)
def test_no_two_lines_share_a_key_and_known_text_is_never_new(before, after):
    keys = keys_after(before, after).keys
    assert len(set(keys)) == len(after)
    for text in {line.text for line in after}:
        kept = sum(
            key <= len(before) and before[key - 1].text == text
            for key, line in zip(keys, after, strict=True)
            if line.text == text
        )
        assert kept == min(sum(line.text == text for line in script) for script in (before, after))


@given(scripts)
def test_an_unchanged_script_keeps_every_key(lines):
    identified = keys_after(lines, lines)
    assert identified.keys == list(range(1, len(lines) + 1))
    assert not identified.changes.any


def test_fingerprints_tell_absent_from_empty_and_where_parts_end():
    assert len({fingerprint("a", None), fingerprint("a", ""), fingerprint("", "a"), fingerprint("a")}) == 4
