# CTranslate2 and SentencePiece have no type information.
# pyright: basic, reportAttributeAccessIssue=false
"""T5 on CTranslate2: plain sentences in, candidate translations out."""

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
from sentencepiece import SentencePieceProcessor

from rentl_core.llm.embedded.pairs import TARGET_NAMES
from rentl_core.llm.errors import Fatal
from rentl_schemas.usage import Usage

_BEAMS = 3
# Its threads spin while they wait for each other, so taking every core is slower than taking half.
_THREADS = max(1, min(4, (os.cpu_count() or 1) // 2))
_UNKNOWN = "\ufffd"

# T5's vocabulary lacks some letters of the languages that it writes. The letters around one tell which it meant.
_MISSING_LETTERS = {
    "fr": {
        r"(?<!\w)_(?=a\b)": "Ç",
        r"(?<!\w)_(?=t(re|es)\b)": "Ê",
        r"(?<!\w)_(?=les?\b)": "Î",
        r"(?<!\w)_(?=(ges?|mes?)\b)": "Â",
        r"(?<!\w)_(?= \w)": "À",
        r"_(?=u|il)": "œ",
        r"(?<=No)_(?=l)|(?<=gu)_(?=s?\b)|(?<=a)_(?=l\b)|(?<=cano)_": "ë",
        r"(?<=[aou])_(?=[a-z])": "ï",
    },
    "de": {
        r"(?<!\w)_(?=ff|l(?!t)|st|ko|rt|d)": "Ö",
        r"(?<!\w)_(?=[a-zß])": "Ä",
    },
    "ro": {},
}


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    try:
        pieces = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
        return pieces, ctranslate2.Translator(str(folder), intra_threads=_THREADS)
    except (OSError, RuntimeError, ValueError) as error:
        raise Fatal(
            f"The embedded translator in {folder} cannot be loaded: {error}.",
            "Delete that folder and run the same command again; it will be rebuilt.",
            code="io_error",
        ) from error


class T5:
    """Serves one request and counts its tokens. The weights are loaded once per process."""

    def __init__(self, folder: Path, language: str) -> None:
        self._pieces, self._translator = _load(folder)
        self._language = language
        self.usage = Usage()

    def can_spell(self, text: str) -> bool:
        return self._pieces.unk_id() not in self._pieces.encode(text)

    def candidates(self, sentences: Sequence[str]) -> list[list[str]]:
        task = f"translate English to {TARGET_NAMES[self._language]}: "
        prompts = [[*self._pieces.encode(task + sentence, out_type=str), "</s>"] for sentence in sentences]
        results = self._translator.translate_batch(
            prompts,
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_batch_size=16,
            max_decoding_length=3 * max(map(len, prompts)),
        )
        read, written = sum(map(len, prompts)), sum(len(result.hypotheses[0]) for result in results)
        self.usage += Usage(input_tokens=read, output_tokens=written, total_tokens=read + written)
        return [
            [self._cased_like(sentence, text) for text in map(self._spell, result.hypotheses) if _UNKNOWN not in text]
            for sentence, result in zip(sentences, results, strict=True)
        ]

    def _cased_like(self, source: str, text: str) -> str:
        """T5 starts even half a sentence with a capital. A name needs it, and in German any noun may."""
        if source[:1].islower() and self._language != "de" and re.split(r"\W", text)[0] not in source:
            return text[0].lower() + text[1:]
        return text

    def _spell(self, tokens: list[str]) -> str:
        text = "".join(_UNKNOWN if token.startswith("<") else token for token in tokens).replace("▁", " ").strip()
        for place, letter in _MISSING_LETTERS[self._language].items() if _UNKNOWN in text else ():
            text = re.sub(place.replace("_", _UNKNOWN), letter, text)
        return text
