from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rentl_core.errors import InvalidInput
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.knowledge.matching import TermIndex
from rentl_core.knowledge.proposals import add_proposals
from rentl_schemas.knowledge import Character
from tests.support.knowledge import project_with, term

PATH = "knowledge/proposals.csv"


def test_proposals_come_back_marked_and_the_first_rendering_stays(tmp_path):
    project = project_with(tmp_path, languages=("en", "de"))
    aoi = Character(name="葵", names={"en": "Aoi"}, gender="female", aliases=("あお",))
    assert add_proposals(project, [term("魔石", "Stone", note="fuel")], [aoi]) == 3
    before = (tmp_path / PATH).read_bytes()
    assert add_proposals(project, [term("魔石", "Gem"), term("魔石", "Stein", "de")], [aoi]) == 1
    assert (tmp_path / PATH).read_bytes().startswith(before)
    knowledge = load_knowledge(project)
    assert knowledge.characters == [aoi.model_copy(update={"proposed": True})]
    assert knowledge.terms == [
        term("魔石", "Stone", note="fuel", proposed=True),
        term("葵", "Aoi", is_name=True, proposed=True),
        term("魔石", "Stein", "de", proposed=True),
    ]


def test_the_users_entries_win_and_proposals_fill_their_blanks(tmp_path):
    files = {"g.csv": "term,en\n魔石,Mana Stone\n", "c.csv": "name,en,gender\n葵,Aoi,male\n"}
    project = project_with(tmp_path, files, languages=("en", "de"), glossary="g.csv", characters="c.csv")
    aoi = Character(name="葵", names={"en": "Hollyhock", "de": "Malve"}, gender="female", speech="dry")
    add_proposals(project, [term("魔石", "Stone")], [aoi])
    knowledge = load_knowledge(project)
    assert knowledge.characters == [
        Character(name="葵", names={"en": "Aoi", "de": "Malve"}, gender="male", speech="dry")
    ]
    assert [found.translation for found in TermIndex(knowledge, "en").matches("葵の魔石", None)] == [
        "Aoi",
        "Mana Stone",
    ]


def test_a_file_that_a_spreadsheet_saved_keeps_its_edits_and_layout(tmp_path):
    saved = "kind;term;Checked;translation;language\r\nterm;魔石;yes;Mana Stone;en\r\nterm;今度;no;;en"
    project = project_with(tmp_path, {PATH: saved.encode("cp932")})
    assert add_proposals(project, [term("今度", "Next"), term("喫茶", "Café; tea")], []) == 1
    assert (tmp_path / PATH).read_bytes().decode("utf-8-sig") == f'{saved}\r\nterm;喫茶;;"Café; tea";en\r\n'
    matches = TermIndex(load_knowledge(project), "en").matches("今度、魔石と喫茶", None)
    assert [found.translation for found in matches] == ["Mana Stone", "Café; tea"]


def test_a_spreadsheet_runs_nothing_that_a_model_wrote(tmp_path):
    add_proposals(project_with(tmp_path), [term("@魔", "=1+1")], [])
    assert "'@魔,term,en,'=1+1" in (tmp_path / PATH).read_text(encoding="utf-8-sig")


def test_a_damaged_file_is_reported_and_left_alone(tmp_path):
    content = "term,kind,language,translation\n魔石,trem,en,Stone\n"
    with pytest.raises(InvalidInput) as raised:
        add_proposals(project_with(tmp_path, {PATH: content}), [term("剣", "Sword")], [])
    assert str(raised.value.info.problems[0]) == f"{PATH}, line 2: 'trem' is not a kind. Did you mean 'term'?"
    assert (tmp_path / PATH).read_text(encoding="utf-8") == content


def test_languages_that_propose_at_once_lose_nothing(tmp_path):
    project = project_with(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: add_proposals(project, [term(f"語{number}", "word")], []), range(8)))
    assert len(load_knowledge(project).terms) == 8


CELL = st.text("a葵 ,;\"'=#/|\\-", min_size=1).map(str.strip).filter(bool)


@settings(max_examples=25)
@given(text=CELL, translation=CELL)
def test_any_text_comes_back_as_it_was_proposed(tmp_path, text, translation):
    project = project_with(tmp_path, {PATH: ""})
    add_proposals(project, [term("最初", "first")], [])
    add_proposals(project, [term(text, translation)], [])
    assert load_knowledge(project).terms[1:] == [term(text, translation, proposed=True)]
