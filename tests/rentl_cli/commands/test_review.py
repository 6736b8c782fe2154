import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest

from rentl_core.config.loading import load_project
from rentl_core.corrections.reading import read_corrections
from rentl_core.store.store import Store
from rentl_core.survey import survey
from tests.support.invoking import rentl
from tests.support.projects import make_project

SCRIPT = [
    ("001", "home", "ただいま"),
    ("002", "home", "はい"),
    ("003", "home", "はい"),
    ("004", "school", "{name}、おはよう"),
    ("005", "school", " 一行目\n二行目 "),
    ("006", "school", "=半分"),
]


class Team:
    def __init__(self, folder):
        self.folder = folder
        self.config = make_project(folder, languages=("en", "de"))
        self.write_script(SCRIPT)

    def write_script(self, script):
        rows = ({"line_id": at, "scene_id": scene, "speaker": "葵", "text": text} for at, scene, text in script)
        (self.folder / "script.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def export(self, name="sheet.csv", *flags):
        result = rentl("review", "export", "-c", self.config, "-t", "en", "-o", self.folder / name, *flags)
        assert result.exit_code == 0, result.output
        return self.folder / name

    def rows(self, *flags):
        text = self.export("sheet.csv", "--force", *flags).read_bytes().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def take(self, path, *flags):
        result = rentl("review", "import", path, "-c", self.config, "--json", *flags)
        envelope = json.loads(result.stdout)
        assert result.exit_code == (11 if envelope["error"] or envelope["data"]["left_out"] else 0)
        return envelope["data"] or envelope["error"]

    def hand_in(self, rows, *flags, encoding="utf-8", delimiter=",", name="back.csv"):
        with (self.folder / name).open("w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)
        return self.take(self.folder / name, *flags)

    def fix(self, fixes, **saving):
        return self.hand_in([row | {"fix": fixes.get(row["line_id"], "")} for row in self.rows()], **saving)

    @property
    def corrected(self):
        outcomes = survey(load_project(self.config)).outcomes("en")
        return {each.line.line_id: each.text for each in outcomes if each.origin == "correction"}

    @property
    def entries(self):
        return [(each.source, each.text) for each in read_corrections(load_project(self.config))]


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def codes(result):
    return [(problem["row"], problem["code"]) for problem in result["left_out"]]


def test_fixes_typed_into_a_workbook_become_corrections(team):
    path = team.export("sheet.xlsx")
    book = openpyxl.load_workbook(path)
    sheet = book.active
    assert [cell.value for cell in sheet[1]][:6] == ["scene", "speaker", "source", "translation", "findings", "fix"]
    assert (sheet.freeze_panes, sheet["F2"].number_format, sheet["C7"].data_type) == ("A2", "@", "s")
    sheet["F2"], sheet["F4"], sheet["F6"], sheet["F7"] = "I'm back.", "Sure.", "One_x000D_\nTwo", datetime(2026, 1, 2)
    book.create_sheet("Notes").append(["text", "who"])
    book.save(path)
    assert codes(team.take(path)) == [(7, "mangled")]
    assert team.corrected == {"001": "I'm back.", "003": "Sure.", "005": " One\nTwo "}


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ";"), ("cp932", ",")]
)
def test_a_sheet_is_read_however_it_was_sorted_cut_and_saved(team, encoding, delimiter):
    fixes = {"003": "Sure.", "005": "One\r\nTwo", "006": "'=half"}
    rows = [
        dict(
            reversed(
                (row | {"fix": fixes.get(row["line_id"], ""), "line_id": int(row["line_id"]), "mine": "x"}).items()
            )
        )
        for row in team.rows()[:1:-1]
    ]
    for row in rows:
        row["source"] = row["source"].strip().replace("\n", "\r\n")
    assert codes(team.hand_in(rows, encoding=encoding, delimiter=delimiter)) == []
    assert team.corrected == {"003": "Sure.", "005": " One\nTwo ", "006": "=half"}


def test_fixes_find_their_lines_after_the_script_was_renumbered(team):
    rows = team.rows()
    rows[2]["fix"] = "Sure."
    team.write_script([(f"{at:03}", *row[1:]) for at, row in enumerate([("", "home", "ねえ"), *SCRIPT], 1)])
    team.hand_in(rows)
    assert team.corrected == {"004": "Sure."}


def test_a_key_column_that_was_left_out_of_a_sort_misleads_nobody(team):
    rows = team.rows()
    rows[0]["rentl_key"], rows[1]["rentl_key"] = rows[1]["rentl_key"], rows[0]["rentl_key"]
    rows[0]["fix"] = "I'm back."
    team.hand_in(rows)
    assert team.corrected == {"001": "I'm back."}


def test_good_rows_are_imported_and_the_others_reported_with_their_text(team):
    rows = team.rows()
    for row, fix in zip(rows, ["I'm back.", "Yes.", "", "Morning!", "", "Half"], strict=True):
        row["fix"] = fix
    team.write_script([("001", "home", "ただいま！"), *SCRIPT[1:5]])
    result = team.hand_in([*rows, rows[1] | {"fix": "Yeah."}])
    assert codes(result) == [(2, "source_changed"), (5, "markup"), (8, "line_gone"), (9, "conflict")]
    assert "I'm back." in result["left_out"][0]["message"]
    assert "{name}" in result["left_out"][1]["message"]
    assert team.corrected == {"002": "Yes."}


def test_an_edit_in_the_translation_column_counts_but_the_spreadsheets_own_changes_do_not(team):
    before = {"001": "Home.", "002": "007", "003": "Ōsaka", "005": " One\nTwo ", "006": "-half"}
    team.fix(before)
    rows = team.rows()
    for row, text in zip(rows, ["I'm back.", "7", "?saka", "", "One\r\nTwo", "#NAME?"], strict=True):
        row["translation"] = text
    result = team.hand_in(rows)
    assert (result["replaced"], codes(result)) == (1, [])
    assert team.corrected == before | {"001": "I'm back."}


def test_a_renamed_fix_column_does_not_go_unnoticed(team):
    row = team.rows()[0]
    row["my version"] = row.pop("fix") + "I'm back."
    assert "no column named fix" in team.hand_in([row])["notes"][0]["message"]


def test_a_fix_replaces_a_correction_that_only_the_lines_history_ties_to_it(team):
    team.fix({"001": "I'm back."})
    project = load_project(team.config)
    with Store.open(project) as store:
        survey(project).save(project, store)
    team.write_script([("001", "home", "戻ったよ"), *SCRIPT[1:]])
    team.fix({"001": "Back again."})
    assert team.entries == [("戻ったよ", "Back again.")]


def test_a_fix_that_lost_letters_in_saving_is_not_imported(team):
    assert codes(team.fix({"001": "To Ōsaka", "002": "Yes?"}, encoding="cp1252")) == [(2, "mangled")]
    assert team.corrected == {"002": "Yes?"}


def test_importing_twice_changes_nothing_and_an_old_sheet_says_what_it_replaces(team):
    old = [team.rows()[0] | {"fix": "Home."}]
    team.hand_in(old)
    assert team.hand_in(old)["unchanged"] == 1
    assert team.fix({"001": "I'm back."})["notes"] == []
    assert "I'm back." in team.hand_in(old)["notes"][0]["message"]
    assert team.entries == [("ただいま", "Home.")]


def test_a_correction_whose_source_changed_is_flagged_until_it_is_confirmed(team):
    team.fix({"001": "I'm back."})
    team.write_script([("001", "home", "ただいま！"), *SCRIPT[1:]])
    [row] = [row for row in team.rows("--findings") if "correction_outdated" in row["findings"]]
    assert team.hand_in([row | {"fix": row["translation"]}])["replaced"] == 1
    assert team.entries == [("ただいま！", "I'm back.")]
    assert not any("correction_outdated" in row["findings"] for row in team.rows())


def test_a_correction_whose_line_is_gone_is_kept_and_reported(team):
    team.fix({"001": "I'm back."})
    team.write_script(SCRIPT[1:])
    assert [orphan["text"] for orphan in team.fix({"002": "Yes."})["orphans"]] == ["I'm back."]
    assert team.entries == [("ただいま", "I'm back."), ("はい", "Yes.")]


def test_a_translation_with_only_source_texts_is_placed_by_its_order(team):
    pairs = [("ただいま", "I'm back."), ("はい", "Yes."), ("はい", "Sure."), ("=半分", "=半分")]
    team.hand_in([{"Japanese": source, "English": text} for source, text in pairs], "-t", "en")
    assert team.corrected == {"001": "I'm back.", "002": "Yes.", "003": "Sure."}


def test_a_row_that_could_mean_several_lines_is_not_guessed_at(team):
    assert codes(team.hand_in([{"source": "はい", "translation": "Yes."}], "-t", "en")) == [(2, "ambiguous")]


def test_jsonl_is_imported_exactly_and_a_dry_run_writes_nothing(team):
    path = team.folder / "human.jsonl"
    path.write_text(json.dumps({"line_id": "005", "text": "One\nTwo"}))
    assert (team.take(path, "-t", "en", "--dry-run")["added"], team.entries) == (1, [])
    team.take(path, "-t", "en")
    assert team.corrected == {"005": "One\nTwo"}


def test_fixes_never_land_in_the_wrong_language(team):
    assert "exported for en, not de" in team.take(team.export(), "-t", "de")["message"]
    assert "-t" in team.hand_in([{"line_id": "001", "text": "Home."}])["next_action"]


def test_a_sheet_is_not_overwritten_unasked(team):
    path = team.export()
    path.write_text("my fixes")
    result = rentl("review", "export", "-c", team.config, "-t", "en", "-o", path)
    assert (result.exit_code, path.read_text()) == (22, "my fixes")


def test_a_sheet_can_be_narrowed_to_a_scene(team):
    assert [row["line_id"] for row in team.rows("--scene", "school")] == ["004", "005", "006"]
    result = rentl("review", "export", "-c", team.config, "-t", "en", "--scene", "skool")
    assert (result.exit_code, "Did you mean 'school'" in result.output) == (11, True)


def test_two_peoples_fixes_for_one_line_are_a_conflict_until_someone_who_saw_both_decides(team):
    row = team.rows()[0]
    team.hand_in([row | {"fix": "Home."}], "--by", "Aiko")
    for _ in range(2):
        assert codes(team.hand_in([row | {"fix": "I'm back."}], "--by", "Ben")) == [(2, "conflict")]
        assert team.hand_in([row | {"fix": "Home."}], "--by", "Aiko")["unchanged"] == 1
    row = team.rows("--unreviewed")[0]
    assert (row["translation"], row["state"], len(team.entries)) == ("Home.", "needs review", 2)
    assert all(word in row["findings"] for word in ("Aiko", "Ben", "I'm back."))
    team.hand_in([row | {"fix": "I'm back."}], "--by", "Chie")
    assert (team.entries, team.rows()[0]["findings"]) == ([("ただいま", "I'm back.")], "")


def test_a_sheet_carries_comments_and_approvals_both_ways(team):
    team.fix({"001": "007"})
    rows = team.rows()
    assert team.hand_in([rows[0] | {"comment": "=A spy?"}], "--by", "Aiko")["comments"] == 1
    row = team.rows()[0]
    assert (row["comment"], row["state"], "Aiko" in row["findings"]) == ("'=A spy?", "needs review", True)
    assert "neither yes nor no" in team.hand_in([row | {"approve": "maybe"}])["notes"][0]["message"]
    team.hand_in([row | {"approve": " X ", "translation": "7"}], "--by", "Ben")
    team.hand_in([row], name="old.csv")
    row = team.rows()[0]
    assert (row["translation"], row["comment"], row["state"][:19]) == ("007", "", "corrected by Ben on")


def test_two_copies_of_a_sheet_are_two_peoples_unless_one_is_to_overrule(team):
    row = team.rows()[0]
    (team.folder / "ben").mkdir()
    team.hand_in([row | {"fix": "Home."}])
    assert codes(team.hand_in([row | {"fix": "Back."}], name="ben/back.csv")) == [(2, "conflict")]
    team.take(team.folder / "ben/back.csv", "--overrule")
    assert team.entries == [("ただいま", "Back.")]
