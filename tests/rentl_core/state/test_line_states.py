"""Whatever has happened, the lines' stored states equal those that a replay of the results gives."""

import asyncio
import gc
import json
import random
from collections import defaultdict
from itertools import count
from weakref import WeakSet

import pytest

from benchmarks.simulation.replies import completion, error
from rentl_core.errors import StoreError
from rentl_core.formats.jsonl import JsonlFormat
from rentl_core.phases import team
from rentl_core.state import script as script_state
from rentl_core.state.selection import select_by_name, select_by_work
from rentl_core.state.window import Window
from rentl_core.store.line_states import LineStateStore
from rentl_core.store.results import ResultStore
from rentl_core.store.rows import Result
from rentl_core.store.store import Store
from rentl_core.survey import survey
from rentl_core.translations.reading import Pulled
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason
from rentl_schemas.usage import Usage
from tests.support.games import DRAFT_ONLY, Game, interrupted, script, sentence
from tests.support.invoking import rentl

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


@pytest.fixture
def lines_read(monkeypatch):
    """By language, the keys of the lines whose results have been read."""
    read, by_kind = defaultdict(set), ResultStore.by_kind

    def noting(store, language, keys):
        read[language].update(keys)
        return by_kind(store, language, keys)

    monkeypatch.setattr(ResultStore, "by_kind", noting)
    return read


def states_and_work(game, options, *, replay):
    """A replay reads no stored state, and passes every line by every agent."""
    surveyed = survey(game.project, RunOptions(**options))
    state = surveyed.state
    with state.store:
        state.trusts_stored_states = not replay
        select_by_name(state)
        select_by_work(state)
        found = {}
        for language in ("", *state.languages):
            found[language] = list(state.line_states(language))
            for turn in state.teams.turns_in(language):
                windows = [range(len(state.units))] if replay else state.windows(language, [turn], as_one=True)
                indexes = windows[0] if windows else ()
                work = state.window(language, indexes).open(turn)
                due = [(item.unit.key, item.input_fingerprint, item.reason) for item in work.items]
                held_back = work.held_back + state.held_back_outside(language, turn, indexes)
                found[language, turn.phase, turn.position] = due, held_back
        return found


def assert_as_replayed(game, **options):
    assert states_and_work(game, options, replay=False) == states_and_work(game, options, replay=True)


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_escapes_and_nor_does_its_undoing(tmp_path, endpoint, change):
    endpoint.flag_rate = 0.2
    for direction in (1, -1):
        game = Game(tmp_path / str(direction), endpoint)
        CHANGES[change](changed := Studio(game))
        before, after = [Studio(game), changed][::direction]
        before.save()
        game.run()
        after.save()
        assert_as_replayed(game)


def test_a_new_markup_pattern_is_noticed_where_no_check_runs(studio):
    studio.disabled = DRAFT_ONLY
    studio.save()
    studio.game.run()
    CHANGES["markup pattern"](studio)
    studio.save()
    assert [agent.to_do for agent in studio.game.plan().agents] == [{Reason.CHANGED: 1}] * len(BOTH)


@pytest.mark.parametrize("seed", range(4))
def test_states_are_as_replayed_after_any_history(studio, endpoint, monkeypatch, seed):
    monkeypatch.setattr(script_state, "WINDOW_LINES", 15 if seed % 2 else 1_000)
    if seed // 2 % 2:
        monkeypatch.setattr(JsonlFormat, "shares_repeats", True)
    dice, game = random.Random(seed), studio.game
    studio.save()
    game.run()
    for _ in range(6):
        for change in dice.sample(sorted(CHANGES), 2):
            CHANGES[change](studio)
        studio.terms = list(dict.fromkeys(studio.terms))
        studio.save()
        for options in dice.sample(OPTIONS, 3):
            assert_as_replayed(game, **options)
        endpoint.refuse_text = dice.choice([None, "1033", "1034"])
        if dice.random() < 0.3:
            asyncio.run(interrupted(game, dice.randrange(1, 6), redo="all"))
        else:
            game.run(**dice.choice(OPTIONS))


def test_what_an_interrupted_run_stored_is_seen(studio):
    studio.save()
    studio.game.run()
    CHANGES["model"](studio)
    studio.save()
    asyncio.run(interrupted(studio.game, 12, redo="outdated"))
    assert_as_replayed(studio.game)


def test_a_night_reads_the_results_only_of_lines_that_changed(game, lines_read):
    lines = script(200, per_scene=50)
    game.write(lines)
    game.run()
    lines_read.clear()
    game.plan()
    game.run()
    assert not any(lines_read.values())

    lines[120]["text"] = sentence(700)
    game.write(lines)
    game.run()
    assert game.sent() == [sentence(700)]
    assert lines_read == {"en": {121}, "": set(range(101, 151))}


def test_a_prompt_reads_the_context_of_its_line_and_of_the_nearest_with_a_summary(game, lines_read):
    lines = script(100, per_scene=50)
    game.write(lines)
    game.run()
    for number in (50, 51, 52):
        lines[number]["text"] = sentence(700 + number)
    game.write(lines)
    state = survey(game.project).state
    with state.store:
        state.line_states("")
        lines_read.clear()
        state.read_context(units := state.units.at([50, 80]))
    assert lines_read == {"": {51, 54, 81}}
    assert units[0].summary == units[1].summary is not None


def test_a_window_is_freed_without_the_garbage_collector(game, monkeypatch):
    alive, most, make = WeakSet(), [], Window.__init__

    def noting(window, *arguments):
        make(window, *arguments)
        alive.add(window)
        most.append(len(alive))

    monkeypatch.setattr(Window, "__init__", noting)
    monkeypatch.setattr(script_state, "WINDOW_LINES", 10)
    monkeypatch.setattr(team, "collect_garbage_now", lambda: None)
    game.write(script(100))
    gc.disable()
    try:
        game.plan()
        game.run()
    finally:
        gc.enable()
    assert max(most) <= 3


def test_a_night_stores_the_states_only_of_lines_that_changed(game, monkeypatch):
    lines = script(100, per_scene=50)
    game.write(lines)
    game.run()
    saved, save = set(), LineStateStore.save

    def noting(store, language, states, last_result):
        saved.update((language, state.key) for state in states)
        save(store, language, states, last_result)

    monkeypatch.setattr(LineStateStore, "save", noting)
    lines[70]["text"] = sentence(700)
    game.write(lines)
    game.run()
    assert saved == {("", 71), ("en", 71)}
    assert_as_replayed(game)


@pytest.mark.parametrize("shares_repeats", [False, True])
def test_small_windows_pay_for_the_same_lines_and_end_the_same(tmp_path, endpoint, monkeypatch, shares_repeats):
    monkeypatch.setattr(JsonlFormat, "shares_repeats", shares_repeats)
    endpoint.flag_rate, endings = 0.2, []
    for size in (1_000, 15):
        monkeypatch.setattr(script_state, "WINDOW_LINES", size)
        studio = Studio(game := Game(tmp_path / str(size), endpoint))
        for change in ("twin", "repeated line"):
            CHANGES[change](studio)
        studio.save()
        planned = [(agent.agent, agent.target_language, agent.to_do, agent.held_back) for agent in game.plan().agents]
        steps = [(step.status, step.lines_done, step.lines_total, step.metrics) for step in game.run().steps]
        agents = [(each.agent_name, each.status, each.message.split(" in ")[0]) for each in game.report.agents]
        assert sum((each.usage for each in game.report.agents), Usage()) == game.report.token_usage
        endings.append((planned, steps, agents, game.sent(), game.exported("en"), game.exported("de")))
    assert endings[0] == endings[1]
    assert game.report.steps[1].shard_count == 3


def test_an_agent_that_fails_in_a_later_window_is_reported_once_with_all_that_it_did(game, endpoint, monkeypatch):
    def until_the_key_is_revoked(data, request):
        return error(401, "Bad key.") if sentence(25) in request.prompt else completion(json.dumps(data))

    monkeypatch.setattr(script_state, "WINDOW_LINES", 10)
    endpoint.rewrite = until_the_key_is_revoked
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(40, per_scene=10))
    [translator] = game.run().agents
    assert (translator.status, translator.message.split(" in ")[0]) == ("failed", "did 20 of 30")


def test_a_result_that_arrives_while_a_state_is_worked_out_is_not_hidden_by_it(game):
    game.write(script(3))
    game.run()
    with Store.open(game.project) as store:
        states, last_result = list(store.line_states.of("en").values()), store.results.last_row()
        store.results.add("translate", "en", "late", [Result(2, 0, 0, 0, "done", "Late.", None, "run")])
        assert store.line_states.of("en").keys() == {1, 3}
        store.line_states.save("en", states, last_result)
        assert store.line_states.of("en").keys() == {1, 3}


def test_an_ingest_that_fails_at_its_end_leaves_the_store_as_it_was(studio, monkeypatch):
    def fail(*_):
        raise StoreError("The disk is full.", "Free some space.")

    studio.save()
    studio.game.run()
    with Store.open(studio.game.project) as store:
        before = store.lines.current()
        for change in ("inserted line", "correction"):
            CHANGES[change](studio)
        studio.save()
        monkeypatch.setattr(Pulled, "save", fail)
        assert studio.game.run().status == "failed"
        assert (store.lines.current(), store.correction_pins.all()) == (before, {})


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
def test_states_are_as_replayed_where_no_context_was_ever_bought(studio, options):
    studio.disabled = ("context", "pretranslation")
    studio.save()
    studio.game.run(limit=30)
    studio.disabled = ()
    studio.save()
    assert_as_replayed(studio.game, **options)


def test_lost_states_are_made_again_unpaid(studio, endpoint):
    studio.save()
    studio.game.run()
    with Store.open(studio.game.project) as store:
        before = store.line_states.of("en")
        assert rentl("store", "rebuild", "--config", studio.game.config_path).exit_code == 0
        assert store.line_states.of("en") == {}
        studio.game.run()
        assert (store.line_states.of("en"), len(before), endpoint.requests) == (before, len(studio.lines), [])
