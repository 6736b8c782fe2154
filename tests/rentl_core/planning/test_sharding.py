import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from rentl_core.agents.drafts import Draft, Item, Unit
from rentl_core.markup.base import markup_for
from rentl_core.planning.packing import evenly
from rentl_core.planning.sharding import cut
from rentl_schemas.config.pipeline import ExecutionConfig
from rentl_schemas.lines import Line
from rentl_schemas.plan import Reason
from tests.support.games import script

STRATEGIES = [
    {},
    {"strategy": "full"},
    {"strategy": "scene", "scene_batch_size": 2},
    {"strategy": "chunk", "chunk_size": 7},
    {"strategy": "route"},
]


def items_of(rows):
    units = (Unit(index, index, Line(**row), markup_for("generic")) for index, row in enumerate(rows))
    return [Item(Draft(unit), 0, Reason.NEW) for unit in units]


@pytest.mark.parametrize(
    ("execution", "names"),
    [
        ({"strategy": "full"}, ["scene_1 to scene_3"]),
        ({"strategy": "scene", "scene_batch_size": 2}, ["scene_1 to scene_2", "scene_3"]),
        ({"strategy": "chunk", "chunk_size": 20}, ["line_1 to line_20", "line_21 to line_30"]),
        ({"strategy": "route"}, ["route_1", "route_2"]),
    ],
)
def test_shards_are_named_for_what_they_hold(execution, names):
    assert [name for name, _ in cut(items_of(script(30)), ExecutionConfig(**execution), 24, 32).shards] == names


@given(st.integers(0, 120), st.integers(1, 30), st.sampled_from(STRATEGIES), st.integers(1, 6))
def test_every_line_is_in_one_shard_and_there_are_never_too_many(count, per_scene, execution, most):
    items = items_of(script(count, per_scene, routes=5))
    shards = [shard for _, shard in cut(items, ExecutionConfig(**execution), 1, most).shards]
    assert [item for shard in shards for item in shard] == items
    assert len(shards) <= most
    assert all(shards)


def test_a_route_that_comes_back_later_in_the_script_is_still_one_shard():
    rows = [{"line_id": str(number), "route_id": f"route_{number % 2}", "text": "a"} for number in range(6)]
    assert len(cut(items_of(rows), ExecutionConfig(strategy="route"), 24, 32).shards) == 2


@pytest.mark.parametrize(
    "execution",
    [
        {"strategy": "chunk"},
        {"strategy": "scene", "chunk_size": 5},
        {"route_batch_size": 2},
        {"strategy": "full", "scene_batch_size": 1},
    ],
)
def test_a_strategy_with_the_wrong_batch_size_is_refused(execution):
    with pytest.raises(ValidationError, match="_size"):
        ExecutionConfig(**execution)


@given(st.integers(0, 200), st.integers(1, 30))
def test_a_scene_is_cut_into_as_few_and_as_even_requests_as_fit(count, most):
    sizes = [len(piece) for piece in evenly(range(count), most)]
    assert (sum(sizes), len(sizes)) == (count, -(-count // most))
    assert not sizes or max(sizes) <= min(most, min(sizes) + 1)
