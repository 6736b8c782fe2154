from rentl_core.formats.godot import GodotFormat
from tests.support.format_contract import FormatContract
from tests.support.tables import OneFile

PLURALS = "en,?plural,_note\n%d key,%d keys,\n,,second\n"


class TestGodot(FormatContract):
    format_class = GodotFormat
    has_place_for_translations = True
    samples = {"text.csv": ',ja,_note,en\nHI,"[b]やあ[/b]、%s",warm,Hi\nBYE,また\\n明日,,\n'}


def test_a_missing_language_gets_a_column_as_godot_spells_it():
    table = OneFile("godot", "keys;ja\nA;あ\nB;い\n", targets=["pt-BR"])
    assert table.written_text({"A": "Um; dois"}, "pt-BR") == 'keys;ja;pt_BR\nA;あ;"Um; dois"\nB;い;\n'


def test_keys_can_be_the_source_and_a_context_tells_them_apart():
    table = OneFile("godot", "en,?context,fr\nBow,weapon,Arc\nBow,gesture,\n", source="en", targets=["fr"])
    assert table.values("text", "note", "existing") == [("Bow", "weapon", {"fr": "Arc"}), ("Bow", "gesture", None)]


def test_a_column_goes_to_the_language_that_it_names_exactly():
    table = OneFile("godot", "id,ja,pt_BR\nA,あ,Um\n", targets=["pt", "pt-BR", "id"])
    assert table.values("existing") == [{"pt-BR": "Um"}]


def test_each_plural_form_is_a_line_for_the_languages_that_have_it():
    table = OneFile("godot", PLURALS, source="en", targets=["de", "ja"])
    assert table.values("text", "only_languages") == [("%d key", None), ("%d keys", ("de",))]
    written = table.written_text({"%d key[0]": "%d Tür", "%d key[1]": "%d Türen"}, "de")
    assert written == "en,?plural,_note,de\n%d key,%d keys,,%d Tür\n,,second,%d Türen\n"


def test_a_plural_gets_the_rows_that_the_language_needs():
    table = OneFile("godot", PLURALS + "Go,,\n", source="en", targets=["ru"])
    assert table.values("text") == ["%d key", "%d keys", "%d keys", "Go"]
    written = table.written_text({"%d key[0]": "%d ключ", "%d key[2]": "%d ключей, да"}, "ru")
    assert written == 'en,?plural,_note,ru\n%d key,%d keys,,%d ключ\n,,second,%d keys\n,,,"%d ключей, да"\nGo,,,\n'
    again = OneFile("godot", written, source="en", targets=["ru"])
    assert again.values("line_id", "text", "note") == table.values("line_id", "text", "note")


def test_special_columns_may_be_in_capitals():
    table = OneFile("godot", "en,?Context,?PLURAL\nBow,weapon,\nBow,gesture,Bows\n", source="en", targets=["de"])
    assert table.values("text", "context", "note") == [
        ("Bow", "weapon", None),
        ("Bow", "gesture de: Plural form for n = 1 only.", None),  # A note would have the stored line paid for again.
        ("Bows", "gesture", "de: Plural form for n = 0, 2, 3, 4, 5, 6 and so on."),
    ]


def test_dialogue_managers_character_is_the_speaker():
    table = OneFile("godot", "keys,en,_character,_notes\nA,Hi,Coco,warm\nB,Rain.,,\n", source="en", targets=["de"])
    assert table.values("speaker", "note", "inferred") == [
        ("Coco", "Coco warm", ("speaker",)),
        (None, None, ("speaker",)),
    ]


def test_only_a_translation_table_is_detected(tmp_path):
    (tmp_path / "script.csv").write_text("id,ja,en\n")
    (tmp_path / "items.csv").write_text("key,price\n")
    assert GodotFormat.detect(tmp_path) is None
    (tmp_path / "text.csv").write_text("keys,en,_note\n")
    assert GodotFormat.detect(tmp_path) == tmp_path / "text.csv"
