"""Which lines travel together in one request."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from rentl_core.agents.drafts import Item
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.batching import evenly
from rentl_core.knowledge.scripts import scripts_of

# Small local models have a context of 4,096 tokens, and quality drops long before large ones are full.
_SOURCE_TOKENS = 2_000
_SUMMARY_SOURCE_TOKENS = 6_000
_ROW_TOKENS = 8
_MOST_GROWTH, _MOST_GROWTH_IN_RARE_SCRIPTS, _REPLY_SLACK = 4, 16, 64
_CHEAP_SCRIPTS = frozenset({"Latn", "Cyrl", "Hani", "Hira", "Kana", "Hang"})


def scenes_of(items: Sequence[Item]) -> Iterator[list[Item]]:
    for _, scene in groupby(items, attrgetter("draft.unit.line.scene_id")):
        yield list(scene)


def source_tokens(items: Sequence[Item]) -> int:
    return sum([item.draft.unit.tokens for item in items]) + _ROW_TOKENS * len(items)


def longest_reply(items: Sequence[Item], language: str) -> int:
    """In tokens. A model that loops is stopped here, and not at the limit that suits the largest request."""
    growth = _MOST_GROWTH if scripts_of(language) <= _CHEAP_SCRIPTS else _MOST_GROWTH_IN_RARE_SCRIPTS
    # Lines that were cut off before may really need the room.
    return (growth * source_tokens(items) + _REPLY_SLACK) * (1 + max(item.tries for item in items))


def pack(items: Sequence[Item], agent: ModelAgent) -> list[list[Item]]:
    """In story order. A line that some model has refused goes alone, so that it holds up no other."""
    budget = _token_budget(agent)
    requests: list[list[Item]] = []
    room = 0
    alone = [[item] for item in items if item.draft.unit.kept_apart]
    others = [item for item in items if not item.unit.kept_apart] if alone else items
    # Each request pays for the instructions again. Only writing and summing up gain by a scene that stays whole.
    keeps_scenes_whole = agent.writes_text or not agent.mixes_scenes
    for group in scenes_of(others) if keeps_scenes_whole else ([item] for item in others):
        for piece, tokens in _pieces(group, agent.most_lines, budget):
            if agent.mixes_scenes and tokens <= room and len(requests[-1]) + len(piece) <= agent.most_lines:
                requests[-1] += piece
                room -= tokens
            else:
                requests.append(list(piece))
                room = budget - tokens
    return requests + alone


def _pieces(scene: Sequence[Item], most_lines: int, budget: int) -> Iterator[tuple[Sequence[Item], int]]:
    for piece in evenly(scene, most_lines):
        if (tokens := source_tokens(piece)) > budget and len(piece) > 1:
            yield from _pieces(piece, -(-len(piece) // 2), budget)
        else:
            yield piece, tokens


def _token_budget(agent: ModelAgent) -> int:
    # A third of the reply's limit is kept free, for reasoning and for languages that take more tokens.
    reply_allows = int(agent.model.max_output_tokens * 2 / 3 / min(agent.reply_share, 2))
    if agent.setup.config.phase(agent.phase).execution.lines_per_request:
        return reply_allows
    return min(reply_allows, _SOURCE_TOKENS if agent.mixes_scenes else _SUMMARY_SOURCE_TOKENS)
