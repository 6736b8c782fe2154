import pytest

from rentl_core.files.splicing import splice


def test_spans_come_in_any_order_and_insertions_keep_theirs():
    assert splice("abcd", [(2, 4, "Z"), (2, 2, "y"), (2, 2, "x"), (0, 1, "")]) == "byxZ"


def test_overlapping_spans_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        splice("abcd", [(0, 2, ""), (1, 3, "")])
