"""A plan that trusts the last run's note says the same as one that walks every line."""

import asyncio
import random
from itertools import count

import pytest

from rentl_core.planning.forecast import make_plan
from rentl_core.store.store import Store
from rentl_core.survey import survey
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason
from tests.support.games import DRAFT_ONLY, Game, interrupted, script, sentence

BOTH = ("en", "de")
KNOWLEDGE = {"glossary": "glossary.csv", "characters": "characters.csv"}
GLOSSARY = "term,en,de,speakers\n"
CAST = "name,aliases\n"


class Studio:
    """A project whose every part can change."""

    def __init__(self, game):
        self.game, self.lines, self.terms = game, script(60, per_scene=20), ["魔石,stone,Stein,", "先生,Sir,Herr,葵"]
        self.settings, self.disabled, self.aliases, self.correction = {}, (), "", None
        self.numbers = count()
        self.lines[5]["text"] = "魔{b}石{/b}を拾った。"
        self.lines[15] |= {"text": "先生、朝です。", "speaker": "あおちゃん"}
        self.lines[25]["text"] = "Two berries, @@名@@。"
        self.lines[35]["text"] = "魔石"
        self.lines[45]["text"] = "……"
        self.lines[55]["text"] = "……？"
        self.lines += [self.interface("back", 40), self.interface("quit", None, "終了")]

    def interface(self, name, limit, text="戻る"):
        return {"line_id": name, "kind": "interface", "text": text, "max_length": limit}

    def save(self):
        game = self.game
        game.configure(languages=BOTH, disabled=self.disabled, config={"knowledge": KNOWLEDGE, **self.settings})
        game.write(self.lines)
        game.put("glossary.csv", GLOSSARY + "".join(f"{term}\n" for term in self.terms))
        game.put("characters.csv", f"{CAST}葵,{self.aliases}\n")
        source = self.lines[30]
        entry = f'scene = "{source["scene_id"]}"\nspeaker = "{source["speaker"]}"\nsource = "{source["text"]}"'
        corrections = f'[[correction]]\n{entry}\ntext = "{self.correction}"\n' if self.correction else ""
        game.put("knowledge/corrections.en.toml", corrections)


def setting(**settings):
    return lambda studio: studio.settings.update(settings)


def line(number, **fields):
    return lambda studio: studio.lines[number].update(fields)


def assign(**values):
    return lambda studio: vars(studio).update(values)


def rewrite_a_scene(studio):
    for number in range(20, 25):
        studio.lines[number]["text"] = sentence(900 + number)


def add_a_twin(studio):
    twin = studio.interface(f"twin{next(studio.numbers)}", len(studio.lines))
    studio.lines.insert(0, {**twin, "en": "Return"})


CHANGES = {
    "text": line(12, text=sentence(800)),
    "first line of a scene": line(20, text=sentence(801)),
    "speaker": line(12, speaker="灯台守"),
    "note": line(12, note="Whispered."),
    "length limit": line(12, max_length=3),
    "kind": line(35, kind="name"),
    "scene": line(40, scene_id="scene_2"),
    "wordless line gets words": line(45, text="……朝。"),
    "translation in the file": line(12, en="So it is it is it is it is it is it is"),
    "a fifth of a scene": rewrite_a_scene,
    "removed line": lambda studio: studio.lines.pop(0),
    "inserted line": lambda studio: studio.lines.insert(
        9, {"scene_id": "scene_1", "text": sentence(len(studio.lines))}
    ),
    "repeated line": lambda studio: studio.lines.append({**studio.lines[3], "line_id": f"again{next(studio.numbers)}"}),
    "twin": add_a_twin,
    "changed term": assign(terms=["魔石,crystal,Stein,", "先生,Sir,Herr,葵"]),
    "removed terms": assign(terms=[]),
    "term in the plural": lambda studio: studio.terms.append("berry,fruit,Beere,"),
    "alias": assign(aliases="あおちゃん"),
    "correction": assign(correction="Ours."),
    "broken correction": assign(correction="{b}Ours."),
    "model": setting(pipeline={"default_model": {"model_id": "better"}}),
    "check": setting(checks={"line_length": {"max_length": 38}}),
    "edit_from": setting(quality={"edit_from": "critical"}),
    "markup pattern": setting(project={"formats": {"markup_patterns": ["@@[^@]+@@"]}}),
    "curator": setting(phases={"context": {"agents": ["scene_summarizer", "glossary_curator"]}}),
    "no qa": assign(disabled=("qa",)),
    "no context": assign(disabled=("context",)),
}
OPTIONS = [
    {},
    {"languages": ["de"]},
    {"limit": 2},
    {"scenes": ["scene_2"]},
    {"redo": "outdated"},
    {"redo": "outdated", "redo_phases": [Phase.CONTEXT], "lines": ["line_31"]},
    {"redo": "failed"},
    {"last_phase": Phase.TRANSLATE},
    {"redo": "all", "lines": ["line_31"]},
    {"redo": "all", "redo_phases": [Phase.QA]},
]


@pytest.fixture
def studio(game, endpoint):
    endpoint.flag_rate = 0.2
    return Studio(game)


def assert_plans_agree(game, **options):
    assert game.plan(**options) == game.plan(exact=True, **options)


def assert_plans_agree_but_for_a_line_of_context(game, **options):
    """A prompt skips a line that another agent was refused, and shows one that may be out of view instead."""
    quick, exact = game.plan(**options), game.plan(exact=True, **options)
    assert quick.total_tokens == pytest.approx(exact.total_tokens, abs=40)
    tokens = {"total_tokens": True, "agents": {"__all__": {"input_tokens"}}}
    assert quick.model_dump(exclude=tokens) == exact.model_dump(exclude=tokens)


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_escapes_a_plan_and_nor_does_its_undoing(tmp_path, endpoint, change):
    endpoint.flag_rate = 0.2
    for direction in (1, -1):
        game = Game(tmp_path / str(direction), endpoint)
        CHANGES[change](changed := Studio(game))
        before, after = [Studio(game), changed][::direction]
        before.save()
        game.run()
        after.save()
        assert_plans_agree(game)


def test_a_new_markup_pattern_is_noticed_where_no_check_runs(studio):
    studio.disabled = DRAFT_ONLY
    studio.save()
    studio.game.run()
    CHANGES["markup pattern"](studio)
    studio.save()
    assert [agent.to_do for agent in studio.game.plan().agents] == [{Reason.CHANGED: 1}] * len(BOTH)


@pytest.mark.parametrize("seed", range(4))
def test_plans_agree_after_any_history(studio, endpoint, seed):
    dice, game = random.Random(seed), studio.game
    studio.save()
    game.run()
    for _ in range(6):
        for change in dice.sample(sorted(CHANGES), 2):
            CHANGES[change](studio)
        studio.terms = list(dict.fromkeys(studio.terms))
        studio.save()
        for options in dice.sample(OPTIONS, 3):
            assert_plans_agree_but_for_a_line_of_context(game, **options)
        endpoint.refuse_text = dice.choice([None, "1033", "1034"])
        if dice.random() < 0.3:
            asyncio.run(interrupted(game, dice.randrange(1, 6), redo="all"))
        else:
            game.run(**dice.choice(OPTIONS))


def test_what_an_interrupted_run_stored_is_seen_though_it_left_no_note(studio):
    studio.save()
    studio.game.run()
    CHANGES["model"](studio)
    studio.save()
    asyncio.run(interrupted(studio.game, 12, redo="outdated"))
    assert_plans_agree(studio.game)


def test_a_plan_walks_only_what_changed_and_the_lines_that_its_prompts_show(game):
    lines = script(200, per_scene=50)
    game.write(lines)
    game.run()
    lines[120]["text"] = sentence(700)
    game.write(lines)

    make_plan(surveyed := survey(game.project))

    views = surveyed.state.views
    assert [unit.index for unit in views["en"]] == [117, 118, 119, 120]
    assert [unit.index for unit in views[""]] == [118, 119, 120, 121, 122]
    assert len(surveyed.state.results("translate", "en").by_key) == 4


def test_outdated_context_is_shown_though_no_line_needs_it(game):
    game.write(script(20))
    game.run()
    game.configure(config={"pipeline": {"default_model": {"model_id": "better"}}})
    held_back = {agent.agent: agent.held_back for agent in game.plan().agents}
    assert held_back["scene_summarizer"] == held_back["idiom_labeler"] == {Reason.OUTDATED: 20}


def test_a_scene_that_another_model_has_summarised_again_is_not_outdated(studio):
    studio.save()
    studio.game.run()
    CHANGES["model"](studio)
    rewrite_a_scene(studio)
    studio.save()
    studio.game.run()
    assert studio.game.plan(scenes=["scene_2"]).agents[0].held_back == {}


@pytest.mark.parametrize("options", OPTIONS)
def test_plans_agree_where_no_context_was_ever_bought(studio, options):
    studio.disabled = ("context", "pretranslation")
    studio.save()
    studio.game.run(limit=30)
    studio.disabled = ()
    studio.save()
    assert_plans_agree(studio.game, **options)


@pytest.mark.parametrize("note", ["", "[]", '{"signature": 1, "layout": 2}'])
def test_a_note_that_cannot_be_read_is_passed_over(game, note):
    game.write(script(5))
    game.run(limit=3)
    with Store.open(game.project) as store:
        assert store.knows("settled/en")
        store.remember("settled/en", note)
    assert game.plan().agents[2].to_do == {Reason.NEW: 2}
