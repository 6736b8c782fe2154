"""A list of choices. Common plugins read conditions out of the labels, so a translation must not seem to hold one."""

import re
from collections.abc import Sequence

from rentl_core.formats.rpgmaker.data import Node
from rentl_core.formats.rpgmaker.game import Scene
from rentl_schemas.lines import LineKind

_IF_OR_EN = re.compile(r"(if|en)(\([^)]*\)?)")
_BRACKETED = re.compile(r"<<.*>>")
_UNSEEN = "\\C[0]"


def translate_choices(scene: Scene, nodes: Sequence[Node], note: str | None) -> list[str]:
    """The labels as they are written."""
    key = scene.next_id("choice")
    by_text = scene.game.plugins.finds_choices_by_text or any(_BRACKETED.search(node.text) for node in nodes)
    translations = [scene.label(node, f"{key}.{at}", LineKind.CHOICE, note) for at, node in enumerate(nodes, 1)]
    sources = {_shown(node.text): node.text for node, new in zip(nodes, translations, strict=True) if new is None}
    labels: list[str] = []
    for node, translation in zip(nodes, translations, strict=True):
        label = node.text if translation is None else _without_new_conditions(translation, node.text)
        # That plugin would lead two equal labels to one branch.
        while by_text and translation is not None and sources.setdefault(_shown(label), node.text) != node.text:
            label = _UNSEEN + label
        scene.file.set_text(node, label)
        labels.append(label)
    return labels


def _shown(label: str) -> str:
    return _BRACKETED.sub("", label).strip()


def _without_new_conditions(label: str, source: str) -> str:
    label = _IF_OR_EN.sub(lambda found: found[0] if found[0] in source else f"{found[1]} {found[2]}", label)
    own = _BRACKETED.search(source)
    if (own and own[0] not in label) or (not own and ("<<" in source or ">>" in source)):
        return label  # The brackets are the writer's ornament.
    parts = label.split(own[0]) if own else [label]
    return (own[0] if own else "").join(part.replace("<<", "＜＜").replace(">>", "＞＞") for part in parts)
