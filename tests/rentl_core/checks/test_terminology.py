"""A false alarm of the glossary check is paid for, since it sends the line to the editor."""

import pytest

from rentl_core.checks.base import Subject
from rentl_core.checks.terminology import Glossary
from rentl_core.markup.base import markup_for
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line


def severities(term, source, rendering, target, language="en", **more):
    entry = Term(term=term, language=language, translation=rendering, **more)
    subject = Subject(Line(line_id="1", text=source), target, "ja", language, markup_for("generic"), [entry], ())
    return [finding.severity for finding in Glossary(Glossary.Parameters()).inspect(subject)]


@pytest.mark.parametrize(
    ("term", "inside_another_word", "by_itself"),
    [
        ("エリ", "エリクサーを買った。", "エリがエリクサーを買った。"),
        ("あんな", "あんなに高い波", "あんなちゃん、待って"),
        ("はる", "はるかな空", "はるは来ない"),
        ("光", "観光に行こう", "光先輩が来た"),
        ("光", "星が光る", "光に会った"),
        ("검", "검사가 왔다", "검을 들었다"),
        ("Will", "Will you come?", "Will came."),
    ],
)
def test_a_term_is_only_missed_where_it_is_a_word(term, inside_another_word, by_itself):
    assert severities(term, inside_another_word, "Name", "Something else.", is_name=True) == []
    assert severities(term, by_itself, "Name", "Something else.", is_name=True) == ["minor"]


def test_a_long_term_in_a_compound_is_only_noted():
    assert severities("ポーション", "ハイポーションだ", "Potion", "A tonic.") == ["info"]


@pytest.mark.parametrize(
    ("language", "rendering", "inflected", "wrong"),
    [
        ("ru", "волшебный камень", "Нет волшебного камня.", "Нет волшебной палочки."),
        ("ru", "камень", "Нет камня.", "Нет камеры."),
        ("pl", "magiczny kamień", "Nie ma kamienia magicznego.", "Nie ma kamienia."),
        ("cs", "kouzelný kámen", "Bez kouzelného kamene.", "Bez kouzelného meče."),
        ("de", "magischer Stein", "Mit dem magischen Stein.", "Mit dem Zauberstein."),
        ("de", "Der Dunkle Turm", "Im Dunklen Turm.", "Im hohen Turm."),
        ("sv", "magisk sten", "Den magiska stenen.", "Den stora stenen."),
        ("fr", "le Roi démon", "L'épée du Roi démon.", "L'épée du Roi."),
        ("es", "espada mágica 2", "Dos espadas casi mágicas 2.", "La espada mágica 3."),
        ("ar", "حجر سحري", "هذا الحجر السحري", "هذا الحجر الكبير"),
        ("en", "The Demon King", "A Demon King's sword.", "The king of demons."),
    ],
)
def test_a_rendering_of_several_words_may_be_inflected(language, rendering, inflected, wrong):
    assert severities("魔石", "魔石だ", rendering, inflected, language) == []
    assert severities("魔石", "魔石だ", rendering, wrong, language) == ["major"]
