"""Cutting an agent's work into shards, which Prefect schedules, retries and shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from rentl_core.agents.drafts import Item
from rentl_core.batching import evenly
from rentl_core.errors import RunError, some_of
from rentl_core.indexed_script import IndexedScript
from rentl_core.planning.packing import scenes_of
from rentl_schemas.config import Config
from rentl_schemas.config.pipeline import ExecutionConfig

_REQUESTS_PER_SHARD = 50
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Cut:
    shards: list[tuple[str, list[Item]]]
    """Each named for what it holds."""
    wanted: int
    """How many there would be without the limit on subflows."""


def cut(items: Sequence[Item], execution: ExecutionConfig, lines_per_request: int, most_shards: int) -> Cut:
    groups = list(_groups(items, execution, lines_per_request)) if items else []
    wanted = len(groups)
    if wanted > most_shards:
        groups = [
            list(chain.from_iterable(groups[n * wanted // most_shards : (n + 1) * wanted // most_shards]))
            for n in range(most_shards)
        ]
    return Cut([(_name(group, execution), group) for group in groups], wanted)


def _groups(items: Sequence[Item], execution: ExecutionConfig, lines_per_request: int) -> Iterator[list[Item]]:
    match execution.strategy:
        case "full":
            yield list(items)
        case "chunk":
            yield from _batched([[item] for item in items], execution.chunk_size)
        case "scene":
            yield from _batched(list(scenes_of(items)), execution.scene_batch_size)
        case "route":
            routes: dict[str | None, list[Item]] = {}
            for item in items:
                routes.setdefault(item.unit.line.route_id, []).append(item)
            yield from _batched(list(routes.values()), execution.route_batch_size)
        case None:
            yield from _whole_scenes(items, _REQUESTS_PER_SHARD * min(lines_per_request, 40))


def _batched(groups: Sequence[list[Item]], size: int | None) -> Iterator[list[Item]]:
    for start in range(0, len(groups), size or 1):
        yield list(chain.from_iterable(groups[start : start + (size or 1)]))


def _whole_scenes(items: Sequence[Item], lines: int) -> Iterator[list[Item]]:
    shard: list[Item] = []
    for scene in scenes_of(items):
        # Lines without a scene have no bounds to respect.
        for piece in evenly(scene, lines) if scene[0].unit.line.scene_id is None else [scene]:
            if shard and len(shard) + len(piece) > lines:
                yield shard
                shard = []
            shard += piece
    yield shard


def _name(group: Sequence[Item], execution: ExecutionConfig) -> str:
    first, last = group[0].unit.line, group[-1].unit.line
    if execution.strategy == "route" and first.route and last.route:
        ends = first.route, last.route
    elif execution.strategy != "chunk" and first.scene_id and last.scene_id:
        ends = first.scene_id, last.scene_id
    else:
        ends = first.line_id, last.line_id
    return " to ".join(dict.fromkeys(_shortened(end) for end in ends))


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"


def require_routes(config: Config, script: IndexedScript) -> None:
    """Interface text and names belong to no route, and form a shard of their own."""
    phases = [phase for phase in config.pipeline.enabled if config.phase(phase).execution.strategy == "route"]
    if not any(phase.has_agents for phase in phases):
        return
    places = (place for place, traits in enumerate(script.line_traits) if traits.is_spoken and traits.route_id is None)
    if lacking := [script.lines[place].line_id for place in places]:
        count = f"{len(lacking):,} lines have" if len(lacking) > 1 else "a line has"
        raise RunError(
            f'{" and ".join(phases)} uses strategy = "route", but {count} no route: {some_of(lacking, 20)}.',
            "Give them a route_id, assign routes under [[project.routes]], or choose another strategy.",
        )
