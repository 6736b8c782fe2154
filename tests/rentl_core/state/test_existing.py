"""A translation in the game's own files is never replaced, dropped or left stale without a finding."""

import shutil

import pytest

from rentl_core.store.store import Store
from rentl_core.survey import survey
from tests.support.games import DRAFT_ONLY

LOCKED, OPEN, FRENCH = "The door is locked.", "Anyone can walk right in.", "La porte est verrouillée."
TYPO, MENDED, LETTER = "I will recieve the letter.", "I will receive the letter.", "Je recevrai la lettre."


def po(language, entries):
    head = f'msgid ""\nmsgstr "Language: {language}\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
    return head + "".join(f'msgid "{key}"\nmsgstr "{text}"\n\n' for key, text in entries.items())


def godot(door, french):
    return {"text.csv": f"keys,en,fr\nWELL,The well is dry.,\nDOOR,{door},{french}\n"}


def table(door, french):
    return {"text.csv": f"id,text,fr\nWELL,The well is dry.,\nDOOR,{door},{french}\n"}


def keyed_po(door, french):
    return {"en.po": po("en", {"WELL": "The well is dry.", "DOOR": door}), "fr.po": po("fr", {"DOOR": french})}


def xliff(door, french):
    unit = f'<trans-unit id="DOOR"><source>{door}</source><target>{french}</target></trans-unit>'
    file = f'<file original="a" source-language="en" target-language="fr"><body>{unit}</body></file>'
    return {"fr.xlf": f'<xliff version="1.2">{file}</xliff>'}


def run(game, name, files, **options):
    """The French lines by their source."""
    game.configure(languages=("fr",), source_language="en", input_path="game", input_format=name, disabled=DRAFT_ONLY)
    for file, text in files.items():
        game.put(f"game/{file}", text)
    assert game.run(**options).status == "completed", game.report.message
    surveyed = survey(game.project)
    with surveyed.state.store:
        return {each.line.text: each for each in surveyed.outcomes("fr")}


def exported(game):
    return "".join(path.read_text("utf-8") for path in (game.folder / "out/latest").rglob("*") if path.is_file())


def checks(outcome):
    return [finding.check for finding in outcome.findings]


@pytest.mark.parametrize(("name", "files"), [("godot", godot), ("csv", table), ("po", keyed_po), ("xliff", xliff)])
def test_it_is_kept_and_flagged_when_its_source_changes(game, name, files):
    run(game, name, files(LOCKED, FRENCH))
    assert not game.report.needs_attention
    [finding] = run(game, name, files(OPEN, FRENCH))[OPEN].findings
    assert (finding.check, LOCKED in finding.message, OPEN in finding.message) == ("correction_outdated", True, True)
    assert (game.report.needs_attention, FRENCH in exported(game), game.sent()) == (True, True, [])


def test_it_stays_flagged_until_its_source_returns_or_it_is_changed(game):
    versions = [(LOCKED, FRENCH), (OPEN, FRENCH), (OPEN, FRENCH), (LOCKED, FRENCH), (OPEN, FRENCH), (OPEN, "Entrez.")]
    flagged = [bool(run(game, "godot", godot(door, french))[door].findings) for door, french in versions]
    assert flagged == [False, True, True, False, True, False]


def test_a_model_stands_in_for_one_that_was_taken_out_and_the_run_says_so_once(game):
    run(game, "godot", godot(LOCKED, FRENCH))
    line = run(game, "godot", godot(LOCKED, ""))[LOCKED]
    assert (line.origin, checks(line), game.report.needs_attention) == ("model", ["translation_replaced"], True)
    assert FRENCH in run(game, "godot", {})[LOCKED].findings[0].message
    assert not game.report.needs_attention


def test_a_store_from_before_knows_what_it_was_made_for(game):
    run(game, "godot", godot(LOCKED, FRENCH))
    with Store.open(game.project) as store:
        store.existing_translations.replace_all({})
    assert checks(run(game, "godot", godot(OPEN, FRENCH))[OPEN]) == ["correction_outdated"]


def test_one_of_two_equal_strings_is_flagged_alone(game):
    french = {"fr.po": po("fr", {"A": FRENCH, "B": FRENCH})}
    run(game, "po", french | {"en.po": po("en", {"A": LOCKED, "B": LOCKED})})
    lines = run(game, "po", {"en.po": po("en", {"A": LOCKED, "B": OPEN})})
    assert (checks(lines[LOCKED]), checks(lines[OPEN])) == ([], ["correction_outdated"])


def test_an_export_that_was_copied_into_the_game_is_translated_again_without_a_finding(game):
    run(game, "godot", godot(LOCKED, ""))
    shutil.copy(game.folder / "out/latest/fr/text.csv", game.folder / "game")
    made = run(game, "godot", {})[LOCKED].text
    line = run(game, "godot", godot(OPEN, made))[OPEN]
    assert (line.text, checks(line), game.report.needs_attention) == (f"fr {OPEN}", [], False)


def renpy(*blocks):
    rows = (f'translate french start_{name}:\n\n    # e "{old}"\n    e "{new}"\n\n' for name, old, new in blocks)
    return {"tl/french/script.rpy": "".join(rows)}


HELLO = ("0000000a", "Good morning.", "Bonjour.")


@pytest.mark.parametrize("gone_for_a_night", [False, True])
def test_it_carries_over_to_a_block_that_was_generated_anew(game, gone_for_a_night):
    run(game, "renpy", renpy(HELLO, ("0000000b", TYPO, LETTER)))
    if gone_for_a_night:
        run(game, "renpy", renpy(HELLO))
    for _ in range(2):
        line = run(game, "renpy", renpy(HELLO, ("0000000c", MENDED, "")))[MENDED]
        assert (checks(line), LETTER in exported(game), game.sent()) == (["correction_outdated"], True, [])


def test_it_moves_with_its_line_unflagged(game):
    run(game, "renpy", renpy(HELLO, ("0000000b", TYPO, LETTER)))
    line = run(game, "renpy", renpy(("0000000c", TYPO, ""), HELLO))[TYPO]
    assert (line.text, checks(line)) == (LETTER, [])


def test_it_carries_over_to_a_templates_mended_entry_on_the_first_run(game):
    files = {
        "game.pot": po("", {MENDED: "", "Level 2": ""}),
        "fr.po": po("fr", {TYPO: LETTER, "Level 1": "Niveau 1"}),
    }
    lines = run(game, "po", files)
    assert (lines[MENDED].text, checks(lines[MENDED]), game.sent()) == (LETTER, ["correction_outdated"], ["Level 2"])


def test_a_fuzzy_one_is_quoted_beside_the_models(game):
    line = run(game, "po", {"fr.po": po("fr", {}) + f'#, fuzzy\nmsgid "{LOCKED}"\nmsgstr "{FRENCH}"\n'})[LOCKED]
    assert (line.origin, FRENCH in line.findings[0].message) == ("model", True)


@pytest.mark.parametrize("template", [{}, {"game.pot": po("", {"DOOR": ""})}])
def test_keys_that_only_the_sources_file_has_are_translated_and_added(game, template):
    run(game, "po", keyed_po(LOCKED, FRENCH) | template)
    assert 'msgid "WELL"\nmsgstr "fr The well is dry."' in exported(game)
    assert game.report.languages[0].lines == 2


def test_without_a_source_file_a_target_gets_the_entries_of_the_fullest(game):
    run(game, "po", {"de.po": po("de", {LOCKED: "Zu.", OPEN: "Offen."}), "fr.po": po("fr", {LOCKED: FRENCH})})
    assert (f'msgstr "fr {OPEN}"' in exported(game), "Offen" in exported(game)) == (True, False)


def test_a_stale_one_is_not_shown_to_the_model(game):
    def shown(door, after):
        run(game, "godot", {"text.csv": f"keys,en,fr\nDOOR,{door},{FRENCH}\nNEXT,{after},\nTWIN,{door},\n"})
        return any(FRENCH in request.user for request in game.endpoint.asked)

    assert (shown(LOCKED, "Knock."), shown(OPEN, "Go in.")) == (True, False)
