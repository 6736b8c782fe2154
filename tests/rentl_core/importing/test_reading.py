"""Whatever rentl exports can be imported again."""

import json
import shutil

import pytest

from rentl_core.errors import InvalidInput
from rentl_core.importing.exports import import_export
from rentl_core.review.exporting import export_sheet
from rentl_core.review.selecting import Selection
from rentl_core.survey import survey
from tests.support.games import DRAFT_ONLY

A, B = "The door is locked.", "The well is dry."
RENPY = "".join(
    f'translate german start_0000000{n}:\n\n    # e "{text}"\n    e ""\n\n' for n, text in enumerate((A, B))
)
MESSAGES = json.dumps([{"message": A}, {"message": B}])


def export_and_lose_the_rest(game, name, file, text, **more):
    game.configure(
        languages=("fr",), source_language="en", input_path="game", input_format=name, disabled=DRAFT_ONLY, **more
    )
    game.put(f"game/{file}", text)
    game.run()
    export_sheet(game.project, None, game.folder / "sheet.csv", Selection())
    for folder in (".rentl", "translations"):
        shutil.rmtree(game.folder / folder)


@pytest.mark.parametrize(
    ("name", "file", "text", "export"),
    [
        ("renpy", "tl/german/script.rpy", RENPY, "out/latest/fr"),
        ("renpy", "tl/german/script.rpy", RENPY, "out/latest/fr/tl/french"),
        ("po", "ui.pot", f'msgid "{A}"\nmsgstr ""\n\nmsgid "{B}"\nmsgstr ""\n', "out/latest/fr/ui.po"),
        ("godot", "text.csv", f"keys,en\nA,{A}\nB,{B}\n", "out/latest/fr/text.csv"),
        ("csv", "text.csv", f"key,English,French\nA,{A},\nB,{B},\n", "out/latest/fr.csv"),
        ("name_message", "a.json", MESSAGES, "out/latest/fr"),
        ("name_message", "a.json", MESSAGES, "sheet.csv"),
    ],
)
def test_an_export_or_a_sheet_gives_every_line_its_translation_back(game, name, file, text, export):
    export_and_lose_the_rest(game, name, file, text)
    assert import_export(game.project, game.folder / export, None).imported == 2
    surveyed = survey(game.project)
    with surveyed.state.store:
        assert [(each.text, each.origin) for each in surveyed.outcomes("fr")] == [
            (f"fr {A}", "model"),
            (f"fr {B}", "model"),
        ]


def test_a_file_whose_lines_no_longer_line_up_is_not_guessed_at(game):
    export_and_lose_the_rest(game, "name_message", "a.json", MESSAGES)
    game.put("game/a.json", json.dumps([{"message": text} for text in ("Look.", A, B)]))
    with pytest.raises(InvalidInput, match="No row"):
        import_export(game.project, game.folder / "out/latest/fr", None)


def test_a_folder_of_translated_copies_of_a_jsonl_script_is_taken(game):
    export_and_lose_the_rest(game, "jsonl", "a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in (A, B)))
    game.put("theirs/a.jsonl", "".join(json.dumps({"text": f"fr {text}"}) + "\n" for text in (A, B)))
    assert import_export(game.project, game.folder / "theirs", None).imported == 2
