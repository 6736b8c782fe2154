import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.sequences import PAGE, Mapped, packed_texts

SIZES = st.sampled_from([0, 1, 2, PAGE - 1, PAGE, PAGE + 1, 2 * PAGE])
TEXTS = st.lists(st.text() | st.sampled_from(["", "ÿ", "\n", "\0"]), min_size=1, max_size=5)


@given(st.lists(SIZES, max_size=4), TEXTS, st.data())
def test_packed_texts_behave_as_a_list_however_they_are_added_and_changed(sizes, texts, data):
    packed, expected = packed_texts(), []
    for size in sizes:
        more = [texts[number % len(texts)] * (number % 3) for number in range(size)]
        packed.extend(more)
        expected += more
        if expected:
            changes = data.draw(st.dictionaries(st.integers(0, len(expected) - 1), st.text(), max_size=3))
            packed.update(changes)
            expected = [changes.get(index, text) for index, text in enumerate(expected)]

    for each in (packed, packed_texts(packed.pages)):
        assert (len(each), list(each)) == (len(expected), expected)
        assert [each[index] for index in range(-len(each), len(each))] == expected * 2
        assert each[PAGE - 2 : PAGE + 2] == expected[PAGE - 2 : PAGE + 2]


@pytest.mark.parametrize("size", [0, 3, PAGE])
def test_nothing_lies_beyond_either_end(size):
    packed = packed_texts()
    packed.extend(["鍵"] * size)
    for each in (packed, Mapped(str, range(size))):
        for index in (size, -size - 1):
            with pytest.raises(IndexError):
                each[index]
