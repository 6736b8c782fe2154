import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.config.loading import load_project
from rentl_core.corrections.file import CorrectionsFile
from rentl_core.corrections.reading import read_corrections
from rentl_core.errors import ConfigError, InvalidInput
from rentl_schemas.review import FiledCorrection
from tests.support.projects import make_project

EDITED = '''\
# Agreed on Friday.
[[correction]]
scene = "home"
source = 'ただいま'   # sic
text = """
I'm back.
[[correction]]
# not a comment"""

# Keep this short.
[[correction]]
scene = "school"
source = "はい"
text = "Yes."
# The end.
'''

TEXT = st.lists(st.text() | st.sampled_from(['"""', "\r\n", "\\", "\x7f", "\n[[correction]]\n", "#", "'"])).map("".join)
SIGNED = {"date": st.none() | st.just("2026-01-02"), "by": st.none() | TEXT, "replaces": st.lists(TEXT, max_size=2)}


def opened(text):
    return CorrectionsFile(text if isinstance(text, bytes) else text.encode(), "fixes.toml", "en")


def entry(source, text, **more):
    return FiledCorrection(language="en", source=source, text=text, **more)


@given(st.lists(st.builds(entry, TEXT, TEXT, scene=st.none() | TEXT, **SIGNED), max_size=3))
def test_any_text_comes_back_exactly_and_other_tools_read_the_same(entries):
    data = opened("").updated({}, entries).data
    assert opened(data).corrections == entries
    assert opened(data.replace(b"\ntext = ", b"\ntext  = ")).corrections == entries
    theirs = tomllib.loads(data.decode()).get("correction", [])
    assert [FiledCorrection(language="en", **values) for values in theirs] == entries


@given(TEXT)
def test_an_edited_entry_can_take_any_text(text):
    file = opened(EDITED)
    new = entry("ただいま", text, scene="home", line_id="1")
    assert opened(file.updated({id(file.corrections[0]): new}, []).data).corrections == [new, file.corrections[1]]


def test_entries_may_be_written_in_any_toml_style():
    assert [each.text for each in opened(EDITED).corrections] == ["I'm back.\n[[correction]]\n# not a comment", "Yes."]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_update_changes_only_its_own_lines(newline):
    file = opened(EDITED.replace("\n", newline))
    data = file.updated(
        {id(file.corrections[1]): entry("はい", "Sure.", scene="school")}, [entry("ねえ", "Hey.", scene="home")]
    ).data
    added = '\n[[correction]]\nscene = "home"\nsource = "ねえ"\ntext = "Hey."\n'
    expected = EDITED.replace('"Yes."', '"Sure."').replace("\n# Keep this", added + "\n# Keep this")
    assert data.decode() == expected.replace("\n", newline)


def test_comments_inside_a_replaced_entry_stay():
    file = opened(EDITED)
    data = file.updated({id(file.corrections[0]): entry("ただいま", "Home.", scene="home")}, []).data
    assert data.decode().startswith('# Agreed on Friday.\n# sic\n[[correction]]\nscene = "home"\n')


@pytest.mark.parametrize(
    ("mistake", "row", "words"),
    [
        ('[[correction]]\nsource = "a"\ntext = "\\C[2]"', 8, "write a backslash as"),
        ('[[correction]]\nsource = "a"\ntext = "open', 8, "Illegal character"),
        ('[[correction]]\nsource = "a"\ntxet = "b"', 6, "Did you mean 'text'"),
        ('[[correction]]\nsource = "a"', 6, "text is missing"),
        ('[[correction]]\nline_id = 4\nsource = "a"\ntext = "b"', 6, "line_id must be in quotes"),
        ('[[corrections]]\nsource = "a"\ntext = "b"', 6, "start with [[correction]]"),
        ("<<<<<<< HEAD", 6, "conflict"),
        ('[[correction]]\nsource = "a"\ntext = "b"\nsource = "c"\ntext = "d"', 9, "joined two entries"),
    ],
)
def test_a_mistake_is_named_with_its_line(mistake, row, words):
    good = '\n[[correction]]\nsource = "x"\ntext = "y"\n\n'
    with pytest.raises(InvalidInput) as raised:
        opened(f"{good}{mistake}\n{good}")
    [problem] = raised.value.info.problems
    assert (problem.file, problem.row) == ("fixes.toml", row)
    assert words in problem.message


def test_a_file_in_another_encoding_is_refused_rather_than_misread():
    with pytest.raises(InvalidInput) as raised:
        opened(EDITED.encode("cp932"))
    assert str(raised.value.info.problems[0]).startswith("fixes.toml, line 4: this is not UTF-8")


def test_each_language_has_its_own_file_which_may_be_missing(tmp_path):
    project = load_project(make_project(tmp_path, languages=("en", "de")))
    (tmp_path / "knowledge").mkdir()
    (tmp_path / "knowledge/corrections.de.toml").write_text(EDITED, encoding="utf-8-sig")
    assert [each.language for each in read_corrections(project)] == ["de", "de"]


def test_languages_cannot_share_a_file(tmp_path):
    config = make_project(tmp_path, languages=("en", "de"), config={"knowledge": {"corrections": "fixes.toml"}})
    with pytest.raises(ConfigError, match="language"):
        read_corrections(load_project(config))
