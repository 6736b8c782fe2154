import csv
import hashlib
import io

import pytest

from rentl_core.formats.yarn import YarnFormat
from rentl_core.markup.base import BrokenMarkup, markup_for
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract

YARN = markup_for("yarn")
APPLES = 'I have [plural value={0} one="an apple" other="% apples"/].'


def lock(text):
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def table(language, *rows):
    """Each row is an id and a text, and for a translation, the text that it was made for."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["language", "id", "text", "file", "node", "lineNumber", "lock", "comment"])
    writer.writerows([language, f"line:{row[0]}", row[1], "a.yarn", "Start", 1, lock(row[-1]), ""] for row in rows)
    return out.getvalue()


class TestYarn(FormatContract):
    format_class = YarnFormat
    samples = {"a.csv": table("ja", (1, "葵: おはようございます、[wave]{0}[/wave]"), (2, "灯台へ行く"))}
    settings = {"speaker_names": "keep"}
    encodings = ("utf-8", "utf-8-sig", "utf-16")
    may_lose = ("ja",)

    def read_back(self, lines, written):
        rows = csv.DictReader(
            io.StringIO(written[0].data.decode("utf-16" if b"\0" in written[0].data else "utf-8-sig"), newline="")
        )
        return {row["id"]: row["text"].removeprefix("葵: ") for row in rows}

    def lines(self, files):
        """A translated table is read beside its source."""
        is_translated = b"\nde," in files[0].data.replace(b"\0", b"")
        return super().lines([*self.files(), *files] if is_translated else files)


def game(files, *targets, **settings):
    return Game(YarnFormat, files, source="en", targets=targets or ("de",), **settings)


def test_a_speaker_is_one_name_and_the_lock_is_the_sources():
    rows = [(1, "Ship: Hey, you."), (2, "Ship: Bye."), (3, "Leave")]
    read = game({"Space (en).csv": table("en", *rows)})
    assert [(line.speaker, line.text) for line in read.lines] == [
        (None, "Ship"),
        ("Ship", "Hey, you."),
        ("Ship", "Bye."),
        (None, "Leave"),
    ]
    assert read.translate({"Ship": "Schiff", "Hey, you.": "He, du.", "Leave": "Gehen"}, "de") == {
        "Space (de).csv": table("de", (1, "Schiff: He, du.", rows[0][1]), rows[1], (3, "Gehen", "Leave"))
    }


def test_a_languages_own_table_is_kept_brought_up_to_date_and_lends_its_names():
    source = table("en", (1, "Ship: Hi."), (2, "Ship: It is open."), (3, "Ship: Bye."), (4, "Ship: New."))
    kept = (1, "Schiff: Hallo.", "Ship: Hi.")
    own = table("de", kept, (2, "Schiff: Es ist zu.", "Ship: It is shut."), (3, "Ship: Bye."))
    read = game({"en.csv": source, "German.csv": own})
    assert [line.existing for line in read.lines] == [{"de": "Schiff"}, {"de": "Hallo."}, None, None, None]
    assert read.lines[2].earlier["de"].text == "Es ist zu."
    assert read.translate({"It is open.": "Offen.", "New.": "Neu."}, "de") == {
        "German.csv": table(
            "de", kept, (2, "Schiff: Offen.", "Ship: It is open."), (3, "Ship: Bye."), (4, "Schiff: Neu.", "Ship: New.")
        )
    }


def test_a_table_that_is_not_yet_translated_serves_as_its_own_source():
    read = game({"de.csv": table("de", (1, "Leave"), (2, "Bleiben", "Stay"))})
    assert (read.texts, read.skipped) == (["Leave"], ["Bleiben"])
    assert read.translate({"Leave": "Gehen"}, "de") == {
        "de.csv": table("de", (1, "Gehen", "Leave"), (2, "Bleiben", "Stay"))
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table("es", (1, "Hola", "Hi")), "No table is in en"),
        (table("en", (1, "A"), (1, "B")), "also on line 3"),
        ("a,b\n", "no column"),
    ],
)
def test_an_unusable_table_is_reported(text, words):
    (problem,) = game({"a.csv": text}).script.problems
    assert words in problem.message


def test_a_plural_gets_the_languages_branches():
    masked = YARN.mask_for(APPLES, "cs")
    assert masked.text == "I have <1>an apple<2><3> apples<4><5> apples<6>."
    target = YARN.restore('Mám <1>"jablko"<2><3> jablka<4><5> jablek<6>.', masked)
    assert target == 'Mám [plural value={0} one="”jablko”" few="% jablka" other="% jablek"/].'
    assert YARN.faults(APPLES, target) == []
    assert YARN.faults(APPLES, 'Mám [plural value={0} jeden="jablko" jiné="% jablek"].')


def test_brackets_are_escaped_and_a_colon_makes_no_speaker():
    assert YARN.restore("<1>[ja]<2>", YARN.mask("[b]Go[/b]")) == r"[b]\[ja\][/b]"
    (line,) = game({"en.csv": table("en", (1, "Mind the gap"))}).lines
    with pytest.raises(BrokenMarkup, match="colon"):
        markup_for(line.markup).restore("Attention : un trou", YARN.mask(line.text))


def test_only_string_tables_are_detected(tmp_path):
    (tmp_path / "items.csv").write_text("id,text\n")
    assert YarnFormat.detect(tmp_path) is None
    (tmp_path / "Dialogue").mkdir()
    (tmp_path / "Dialogue/a.csv").write_text(table("en", (1, "Hi")))
    assert YarnFormat.detect(tmp_path) == tmp_path / "Dialogue"
