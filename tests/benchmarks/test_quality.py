import pytest

from benchmarks.quality.__main__ import main
from benchmarks.quality.corpus import Pair, read_pairs
from benchmarks.quality.scores import score
from rentl_schemas.lines import Line
from tests.support.programs import require_program
from tests.support.renpy import SAMPLES

FRENCH = {
    "The well is dry.": "Le puits est à sec.",
    "We leave at dawn, whatever the weather.": "Nous partons à l'aube, quel que soit le temps.",
    "Take the <b>red</b> lantern.": "Prends la lanterne <b>rouge</b>.",
    "Nobody answered.": "Personne n'a répondu.",
}
PAIRS = [Pair(line=Line(line_id=text, text=text), reference=reference) for text, reference in FRENCH.items()]


@pytest.fixture
def games():
    require_program("renpy-the_question.sh", SAMPLES)
    require_program("renpy-demo.sh", SAMPLES)
    return SAMPLES


def test_the_references_themselves_score_in_full():
    scored = score(list(FRENCH.values()), PAIRS, "fr")
    assert (scored.chrf, scored.untranslated, scored.misplaced, scored.ruined) == (100, set(), set(), set())


def test_each_kind_of_fault_is_counted_on_its_line():
    texts = [PAIRS[1].reference, PAIRS[1].line.text, "Prends la lanterne <b>rouge.", "Personne n'a répondu. " * 5]
    scored = score(texts, PAIRS, "fr")
    assert (scored.misplaced, scored.untranslated, scored.ruined) == ({0}, {1}, {2, 3})


def test_no_reported_line_was_tuned_on(games):
    tuning, report = ({pair.line.text for pair in read_pairs(games, part, "en", "fr")} for part in ("tuning", "report"))
    assert len(report) >= 150
    assert tuning
    assert not tuning & report


@pytest.mark.slow
def test_both_sides_are_asked_once_and_then_come_from_the_cache(
    games, endpoint, prefect_server, tmp_path, capsys, monkeypatch
):
    for name, value in prefect_server.environment().items():
        monkeypatch.setenv(name, value)
    arguments = ["--base-url", endpoint.url, "--model", "simulated", "--pairs", "en:fr", "--lines", "6"]
    main([*arguments, "--cache", str(tmp_path / "cache"), "--keep", str(tmp_path / "kept")])
    table = capsys.readouterr().out
    assert "| en to fr, 6 lines |" in table
    assert sum(bool(request.one_line) for request in endpoint.asked) == 6
    assert (tmp_path / "kept/en-fr/game/texts.txt").read_text(encoding="utf-8").count("export: fr ") == 6

    endpoint.take()
    main([*arguments, "--cache", str(tmp_path / "cache")])
    assert capsys.readouterr().out == table
    assert not endpoint.asked
