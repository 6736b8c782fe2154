"""A week of a team's work. Each day says exactly which lines were sent, and no correction is ever lost."""

import openpyxl

from benchmarks.simulation.answers import translation
from tests.support.games import script, sentence
from tests.support.invoking import rentl

HOME = "ただいま"


def fill_in(path, fixes):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    column = {cell.value: index for index, cell in enumerate(header)}
    for row in rows:
        row[column["fix"]].value = fixes.get(row[column["source"]].value)
    book.save(path)
    return [row[column["source"]].value for row in rows]


def test_a_week(game, endpoint):
    def configure(model):
        game.configure(
            config={"knowledge": {"glossary": "glossary.csv"}, "pipeline": {"default_model": {"model_id": model}}}
        )

    def review(fixes, *filters):
        sheet = game.folder / "review.xlsx"
        assert rentl("review", "export", "-c", game.config_path, "-o", sheet, "--force", *filters).exit_code == 0
        offered = fill_in(sheet, fixes)
        assert rentl("review", "import", sheet, "-c", game.config_path).exit_code == 0
        return offered

    def exported():
        return dict(zip((line["text"] for line in lines), game.exported().values(), strict=True))

    def publish():
        game.write([{**line, "line_id": str(number)} for number, line in enumerate(lines)])
        return game.run()

    endpoint.flag_rate = 0
    lines = script(30)
    stones = {4: "魔石を拾った。", 22: "魔石が光る。"}
    for number, text in {**stones, 8: HOME}.items():
        lines[number]["text"] = text

    # Monday: the first run.
    configure("first")
    game.put("glossary.csv", "term,translation\n魔石,magic stone\n")
    monday = publish()
    assert game.sent() == sorted(line["text"] for line in lines)

    # Tuesday: a term changes.
    game.put("glossary.csv", "term,translation\n魔石,mana crystal\n")
    publish()
    assert game.sent() == game.sent("reviews") == sorted(stones.values())

    # Wednesday: sheets go out and come back.
    assert review({stones[4]: "I found a mana crystal."}, "--since", monday.run_id) == list(stones.values())
    assert len(review({HOME: "I'm back."}, "--route", "route_1")) == 15
    publish()
    assert endpoint.asked == []
    assert (exported()[HOME], exported()[stones[4]]) == ("I'm back.", "I found a mana crystal.")

    # Thursday: a patch shifts every id, adds a line after a corrected one, and rewords a corrected one.
    lines.insert(9, {**lines[9], "text": "おかえり"})
    lines.insert(0, {**lines[0], "text": sentence(900)})
    reworded = lines[5]["text"] = "魔石を拾ったぞ。"
    thursday = publish()
    assert game.sent() == sorted(["おかえり", sentence(900)])
    assert any(f"[葵] {HOME} => I'm back." in request.user for request in endpoint.asked)
    assert (exported()[HOME], exported()[reworded]) == ("I'm back.", "I found a mana crystal.")
    assert thursday.needs_attention
    assert thursday.languages[0].findings_by_check["correction_outdated"] == 1

    # Friday: the outdated correction is replaced, and a new model costs nothing until it is asked for.
    assert reworded in review({reworded: "Hey, a mana crystal!"}, "--findings")
    configure("second")
    assert not publish().needs_attention
    assert endpoint.asked == []

    game.run(redo="outdated")
    by_people = {HOME: "I'm back.", reworded: "Hey, a mana crystal!"}
    by_model = sorted(line["text"] for line in lines if line["text"] not in by_people)
    assert game.sent() == game.sent("reviews") == by_model
    assert set(game.sent("edits")).isdisjoint(by_people)
    assert exported() == {**{text: translation(text, "en") for text in by_model}, **by_people}
