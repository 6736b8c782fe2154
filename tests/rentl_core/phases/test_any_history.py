"""After any sequence of edits, interruptions and faults, the export is that of one clean run, and was paid once."""

import asyncio
import random
from collections import Counter

import pytest
from sqlalchemy import text

from rentl_core.store.store import Store
from tests.support.games import Game, interrupted, sentence

PATIENT = {"retry": {"max_retries": 8, "max_output_retries": 8, "backoff_s": 0.001, "max_backoff_s": 0.002}}
FAULTS = ("500", "503-html", "dropped", "error-in-200", "cut-short", "empty", "prose")


class Writer:
    """Edits a script the way a team does. Ids count positions, so they shift."""

    def __init__(self, dice):
        self.dice, self.count = dice, 0
        self.lines = [self.new(f"s{number // 8}") for number in range(32)]
        self.versions = []

    def new(self, scene):
        self.count += 1
        return {"scene_id": scene, "speaker": self.dice.choice("葵蓮"), "text": sentence(self.count)}

    def edit(self):
        self.versions.append(list(self.lines))
        lines, at = self.lines, self.dice.randrange(len(self.lines))
        scene = lines[at]["scene_id"]
        match self.dice.choice(["insert", "delete", "reword", "move", "rename", "restore", "revert"]):
            case "insert":
                lines.insert(at, self.new(scene))
            case "delete":
                del lines[at]
            case "reword":
                lines[at] = {**lines[at], "text": self.new(scene)["text"]}
            case "move":
                lines.insert(at, {**lines.pop(self.dice.randrange(len(lines))), "scene_id": scene})
            case "rename":
                self.lines = [
                    {**line, "scene_id": f"{scene}'"} if line["scene_id"] == scene else line for line in lines
                ]
            case "restore":
                present = {line["text"] for line in lines}
                lines += [line for line in self.dice.choice(self.versions) if line["text"] not in present]
            case _:
                self.lines = list(self.dice.choice(self.versions))


@pytest.mark.parametrize("seed", range(6))
def test_any_history_ends_like_one_clean_run_and_pays_for_nothing_twice(tmp_path, endpoint, seed):
    dice = random.Random(seed)
    game, writer = Game(tmp_path / "lived in", endpoint), Writer(dice)
    game.configure(config=PATIENT)
    endpoint.flag_rate, endpoint.seed = 0.3, seed
    for _ in range(8):
        for _ in range(dice.randrange(5)):
            writer.edit()
        game.write(writer.lines)
        endpoint.faults, endpoint.fault_rate = dice.choice([(FAULTS, 0), (FAULTS, 0.3), (["500"], 1)])
        match dice.choice(["whole", "interrupted", "limit", "budget"]):
            case "whole":
                game.run()
            case "interrupted":
                asyncio.run(interrupted(game, dice.randrange(1, 8)))
            case "limit":
                game.run(limit=dice.randrange(1, 20))
            case _:
                game.run(max_tokens=dice.randrange(5_000, 9_000))
    endpoint.fault_rate = 0
    game.run()

    clean = Game(tmp_path / "clean", endpoint)
    clean.write(writer.lines)
    clean.run()
    assert game.exported() == clean.exported()
    with Store.open(game.project) as store, store.database.reading() as connection:
        paid = connection.execute(
            text("SELECT agent, input_fingerprint FROM results WHERE request_id != '' AND shelf NOT LIKE 'context%'")
        )
        assert [asked for asked, times in Counter(map(tuple, paid)).items() if times > 1] == []
