"""From verdicts to win rates and Elo ratings."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from rentl_schemas.comparison import EloRating, HeadToHead, PairwiseSummary, Winner

DIMENSIONS = ("accuracy", "style_fidelity", "consistency")
_START, _K, _SCALE = 1500.0, 32, 400


def summarise(names: Sequence[str], results: Sequence[HeadToHead]) -> list[PairwiseSummary]:
    summaries: list[PairwiseSummary] = []
    for a, b in combinations(names, 2):
        own = [result for result in results if (result.candidate_a_name, result.candidate_b_name) == (a, b)]
        wins = Counter(result.winner for result in own)
        summaries.append(
            PairwiseSummary(
                candidate_a_name=a,
                candidate_b_name=b,
                total_comparisons=len(own),
                candidate_a_wins=wins["A"],
                candidate_b_wins=wins["B"],
                ties=wins["tie"],
                dimension_win_rates={
                    name: _rates([each.dimension_winners[name] for each in own]) for name in DIMENSIONS
                },
            )
        )
    return summaries


def _rates(winners: Sequence[Winner]) -> dict[Winner, float]:
    return {side: winners.count(side) / (len(winners) or 1) for side in ("A", "B", "tie")}


def elo_ratings(names: Sequence[str], summaries: Sequence[PairwiseSummary]) -> list[EloRating]:
    """One update for each pair, by its share of wins."""
    ratings = dict.fromkeys(names, _START)
    for pair in summaries:
        if pair.total_comparisons:
            a, b = pair.candidate_a_name, pair.candidate_b_name
            expected = 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / _SCALE))
            gain = _K * ((pair.candidate_a_wins + pair.ties / 2) / pair.total_comparisons - expected)
            ratings[a] += gain
            ratings[b] -= gain
    return [EloRating(candidate_name=name, rating=rating) for name, rating in ratings.items()]
