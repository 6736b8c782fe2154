"""How much of a language people have reviewed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import repeat

from rentl_core.outcomes import LineOutcome
from rentl_schemas.review import LanguageProgress, Progress, ReviewState


def progress_of(outcomes: Sequence[LineOutcome], language: str, sizes: Sequence[int] = ()) -> LanguageProgress:
    """With `sizes`, each outcome stands for so many lines."""
    by_scene: defaultdict[str | None, Counter[ReviewState | None]] = defaultdict(Counter)
    for outcome, size in zip(outcomes, sizes or repeat(1), strict=False):
        if outcome.origin != "copied":
            by_scene[outcome.line.scene_id][outcome.state] += size
    whole = Counter[ReviewState | None]()
    for states in by_scene.values():
        whole.update(states)
    scenes = [_progress(scene, states) for scene, states in by_scene.items()]
    return LanguageProgress(target_language=language, whole=_progress(None, whole), scenes=scenes)


def _progress(scene: str | None, states: Counter[ReviewState | None]) -> Progress:
    return Progress(
        scene_id=scene,
        lines=states.total(),
        approved=states["approved"],
        corrected=states["corrected"],
        needs_review=states["needs_review"],
    )
