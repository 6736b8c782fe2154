import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.files.errors import BadFile
from rentl_core.formats.json_spans import parse

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=10,
)


def rebuilt(node):
    assert json.loads(node.document[node.start : node.end]) == node.value
    if node.is_object:
        return {key: rebuilt(member) for key, member in node.members()}
    return [rebuilt(item) for item in node.items()] if node.is_array else node.value


@given(VALUES, st.sampled_from([None, 0, "\t"]), st.sampled_from([(",", ":"), (" , ", " : ")]), st.booleans())
def test_every_value_knows_its_own_span_in_any_layout(value, indent, separators, ascii_only):
    text = json.dumps(value, indent=indent, separators=separators, ensure_ascii=ascii_only)
    assert rebuilt(parse(f"\n {text}\r\n", "a.json")) == value


@pytest.mark.parametrize(("text", "row"), [("", 1), ("[1,\n]", None), ("[]\n[]", 2), ("9" * 5000, None)])
def test_bad_json_names_its_file(text, row):
    with pytest.raises(BadFile) as caught:
        parse(text, "a.json")
    assert caught.value.problem.file == "a.json"
    assert row in (None, caught.value.problem.row)
