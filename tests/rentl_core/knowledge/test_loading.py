import pytest

from rentl_core.errors import ConfigError, InvalidInput
from rentl_core.files.sheets import xlsx_bytes
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.knowledge.starters import STARTER_SETTINGS, starter_files
from rentl_schemas.knowledge import Character, Knowledge
from tests.support.knowledge import project_with, term


def glossary(folder, content, name="g.csv", **options):
    return load_knowledge(project_with(folder, {name: content}, glossary=name, **options)).terms


def problems(folder, content, name="g.csv", **options):
    with pytest.raises(InvalidInput) as raised:
        glossary(folder, content, name, **options)
    return [(problem.row, problem.message) for problem in raised.value.info.problems]


def test_starter_files_say_nothing_to_a_model_until_they_are_filled_in(tmp_path):
    files = starter_files(["en", "pt-BR"])
    assert load_knowledge(project_with(tmp_path, files, languages=("en", "pt-BR"), **STARTER_SETTINGS)) == Knowledge()
    files["knowledge/style.pt-BR.md"] += "# Tom\r\nUse você.\r\n"
    files["knowledge/glossary.en.csv"] += "魔石,Stone\n"
    files["knowledge/characters.csv"] += "葵,,Aoi\n"
    knowledge = load_knowledge(project_with(tmp_path, files, languages=("en", "pt-BR"), **STARTER_SETTINGS))
    assert knowledge.style_guides == {"pt-BR": "# Tom\nUse você."}
    assert knowledge.terms == [term("魔石", "Stone"), term("葵", "Aoi", "pt-BR", is_name=True)]


def test_a_named_file_that_is_missing_is_an_error(tmp_path):
    project = project_with(tmp_path, {"g.en.csv": ""}, languages=("en", "de"), glossary="g.{language}.csv")
    with pytest.raises(ConfigError, match=r"knowledge.glossary names g.de.csv"):
        load_knowledge(project)


def test_a_comment_that_is_never_closed_does_not_swallow_the_synopsis(tmp_path):
    with pytest.raises(InvalidInput) as raised:
        load_knowledge(project_with(tmp_path, {"s.md": "A ship.\n<!-- draft\nIt sinks."}, synopsis="s.md"))
    assert str(raised.value.info.problems[0]).startswith("s.md, line 2: This comment is never closed.")


ROWS = [
    ["Term", "Translation", "Notes", "Case sensitive", "Do not translate", "Forbidden", "Speaker", "Checked by"],
    ["魔石 ", "Magic Stone | Stone", "fuel", "TRUE", "", "Gem|Rock", "葵|蓮", "A"],
    ["LUNA", "", "", "no", "x", "", "", ""],
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.csv", "\n".join(map(",".join, ROWS))),
        ("g.csv", ("Glossary\r\n\r\n" + "\r\n".join(map(";".join, ROWS))).encode("cp932")),
        ("g.txt", "\n".join(map("\t".join, ROWS)).encode("utf-16")),
        ("g.xlsx", xlsx_bytes(ROWS)),
        ("g.csv", "\n".join(["```csv", *map(",".join, ROWS), "```"])),
    ],
    ids=["csv", "excel-csv", "unicode-text", "xlsx", "pasted"],
)
def test_every_column_is_read_however_the_table_was_saved(tmp_path, name, content):
    details = {"note": "fuel", "case_sensitive": True, "forbidden": ("Gem", "Rock"), "speakers": ("葵", "蓮")}
    assert glossary(tmp_path, content, name) == [
        term("魔石", "Magic Stone", alternatives=("Stone",), **details),
        term("LUNA", "LUNA", do_not_translate=True),
    ]


def test_one_table_serves_several_languages(tmp_path):
    content = "Japanese,English,de,fr,note,forbidden de\n魔石,Stone,Stein,Pierre,fuel,Fels\n"
    assert glossary(tmp_path, content, languages=("en", "de")) == [
        term("魔石", "Stone", note="fuel"),
        term("魔石", "Stein", "de", note="fuel", forbidden=("Fels",)),
    ]


def test_a_translation_is_never_guessed_into_a_language(tmp_path):
    [(_, message)] = problems(tmp_path, "term,translation\n魔石,Stone\n薬草,Herb\n", languages=("en", "de"))
    assert "any of en, de" in message


def test_all_bad_rows_are_reported_at_once(tmp_path):
    content = (
        "term,translation,do_not_translate,forbidden\n魔石,Stone\n魔石,Gem\n,Herb\nLUNA,Moon,yes\n剣,Sword,maybe\n"
        "盾,Shield,,shield\n弓,Bow,,,stray\n# a, comment, may, have, any, commas\n魔石,stone\n"
    )
    found = problems(tmp_path, content)
    assert [row for row, _ in found] == [3, 4, 5, 6, 7, 8]
    assert found[0][1].startswith("魔石 is 'Gem' here, but line 2 has 'Stone'.")


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("term,translation,forbiden\n魔石,Stone,Gem\n", "Did you mean 'forbidden'?"),
        ("term,Anglais\n魔石,Stone\n", "No column holds translations"),
        ("魔石,Stone\n", "no column for term"),
    ],
)
def test_a_column_is_never_dropped_by_mistake(tmp_path, content, told):
    assert told in problems(tmp_path, content)[0][1]


TBX = """<martif type="TBX"><text><body>
<termEntry><descrip type="definition">fuel</descrip>
<langSet xml:lang="ja-JP"><tig><term>魔石</term></tig></langSet>
<langSet xml:lang="en"><tig><term>Stone</term></tig>
<tig><term>Gem</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
</termEntry></body></text></martif>"""


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("g.txt", "//items\n魔石\tStone/Gem\tfuel\n", {"alternatives": ("Gem",), "note": "fuel"}),
        ("g.txt", "魔石    Stone", {}),
        ("g.txt", "魔石->Stone #fuel", {"note": "fuel"}),
        ("g.csv", "JP_Name,CN_Name,Count\n魔石,Stone,12\n", {}),
        ("g.json", '{"魔石": "Stone"}', {}),
        (
            "g.json",
            '[{"src": "魔石", "dst": "Stone", "regex": false, "case_sensitive": true}]',
            {"case_sensitive": True},
        ),
        ("g.toml", "gptDict = [{ org = '魔石', rep = 'Stone', note = 'fuel' }]", {"note": "fuel"}),
        ("g.toml", "[[gptDict]]\nsearchStr = '魔石'\nreplaceStr = 'Stone'", {}),
        ("g.toml", "'魔石' = ['Stone', 12]", {}),
        ("g.xml", "<names><n><o>魔石</o><tl>Stone</tl></n></names>", {}),
        ("g.csv", "source,target,flags\n魔石,Stone,\n魔石,Gem,forbidden\n", {"forbidden": ("Gem",)}),
        ("g.tbx", TBX, {"note": "fuel", "forbidden": ("Gem",)}),
    ],
)
def test_other_tools_glossaries_are_read_as_they_are(tmp_path, name, content, fields):
    assert glossary(tmp_path, content, name) == [term("魔石", "Stone", **fields)]


def test_a_list_of_markers_is_kept_untranslated(tmp_path):
    content = '[{"markers": "LUNA", "info": "", "regex": ""}]'
    assert glossary(tmp_path, content, "g.json") == [term("LUNA", "LUNA", do_not_translate=True)]


@pytest.mark.parametrize(
    ("name", "content", "row", "told"),
    [
        ("g.txt", "魔石\tStone\n^^あ\tAh\n", 2, "find-and-replace"),
        ("g.txt", "pre_jp\t人妻[or]ひとづま\t人妻\twife\n", 1, "find-and-replace"),
        ("g.txt", "魔石 Stone\n", 1, "Put a tab"),
        (
            "g.json",
            '[{"src": "剣", "dst": "Sword"},\n{"src": "魔.", "dst": "x", "regex": true}]',
            2,
            "regular expression",
        ),
        ("g.json", '[{"markers": "", "regex": "<.+>"}]', 1, "markup_patterns"),
        ("g.json", '{"魔石": "Stone", "魔石": "Gem"}', None, "given twice"),
        ("g.json", '[\n{"src": }]', 2, "not valid JSON"),
        ("g.json", "[1, 2]", None, "no glossary entry"),
        ("g.toml", "normalDict = [{ org = 'a', rep = 'b' }]", None, "find-and-replace"),
        ("g.tbx", TBX.replace("ja-JP", "ko"), 2, "no term in ja"),
        ("g.xml", '<!DOCTYPE names [<!ENTITY e SYSTEM "rentl.toml">]><names><n><o>&e;</o></n></names>', 1, "entity"),
    ],
)
def test_what_cannot_be_carried_over_is_refused_with_its_line(tmp_path, name, content, row, told):
    [(found_row, message)] = problems(tmp_path, content, name)
    assert (found_row, told in message) == (row, True)


def test_characters_have_a_name_in_each_language_and_their_names_are_terms(tmp_path):
    files = {"c.csv": "name,fr,ru,aliases,gender,speech,address\n葵,Aoi,Аой,あお|少女,female,blunt,by surname\n"}
    knowledge = load_knowledge(project_with(tmp_path, files, languages=("fr", "ru"), characters="c.csv"))
    details = {"aliases": ("あお", "少女"), "gender": "female", "speech": "blunt", "address": "by surname"}
    assert knowledge.characters == [Character(name="葵", names={"fr": "Aoi", "ru": "Аой"}, **details)]
    assert knowledge.terms == [term("葵", "Aoi", "fr", is_name=True), term("葵", "Аой", "ru", is_name=True)]


@pytest.mark.parametrize(
    ("content", "character"),
    [
        (
            '[{"original_name": "桜木[Separator]葵", "translated_name": "Aoi[Separator]Sakuragi", "age": 17,'
            ' "personality": "calm", "speech_style": "dry"}]',
            Character(
                name="桜木葵", aliases=("桜木", "葵"), names={"en": "Aoi Sakuragi"}, speech="dry", note="age 17; calm"
            ),
        ),
        (
            '[null, {"classId": 1, "name": "葵", "nickname": "", "profile": "A witch.", "note": "<Tag>"},'
            ' {"classId": 1, "name": ""}]',
            Character(name="葵", note="A witch."),
        ),
    ],
    ids=["AiNiee", "RPG Maker"],
)
def test_other_tools_characters_are_read(tmp_path, content, character):
    assert load_knowledge(project_with(tmp_path, {"c.json": content}, characters="c.json")).characters == [character]


def test_a_name_cannot_disagree_with_the_glossary(tmp_path):
    files = {"c.csv": "name,en\n葵,Aoi\n", "g.csv": "term,en\n葵,Hollyhock\n"}
    with pytest.raises(InvalidInput) as raised:
        load_knowledge(project_with(tmp_path, files, characters="c.csv", glossary="g.csv"))
    [problem] = raised.value.info.problems
    assert str(problem).startswith("c.csv, line 2: 葵 is 'Aoi' here, but g.csv, line 2, has 'Hollyhock'.")
