import tomllib

import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.config.positions import key_lines

TEXT = '''\
# [not.a.table]
story = """
[nor.this]
fake = \\""" still text""""
when = 1979-05-27 07:32:00.5
[[phases]]
share = 0.5 # x = 1
[[phases]]
[phases.retry]
"quoted.key" = 'a#b'
[[phases.checks]]
list = [
  1.5,
  { deep.er = true, other = [] },
]
'''


def test_keys_are_found_past_strings_comments_and_lists():
    lines = key_lines(TEXT)
    assert ("fake",) not in lines
    assert lines["when",] == 5
    assert lines["phases", 0, "share"] == 7
    assert lines["phases", 1] == 8
    assert lines["phases", 1, "retry", "quoted.key"] == 10
    assert lines["phases", 1, "checks", 0, "list", 1, "deep", "er"] == 14


def paths_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths_in(child, (*path, key))


words = st.text("ab .\"'#[]=\\\nあ", max_size=4)
values = st.recursive(
    words | st.floats() | st.booleans() | st.datetimes(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=10,
)


@given(st.dictionaries(words, values, max_size=4))
def test_every_key_of_any_file_has_a_line(data):
    text = tomlkit.dumps(data)
    assert set(key_lines(text)) == set(paths_in(tomllib.loads(text)))
