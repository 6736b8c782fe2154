"""The model alone: each line by itself, under a one-sentence prompt."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx2
import langcodes

from rentl_schemas.usage import Usage

_LONGEST_REPLY = 200


def translate_alone(
    texts: Sequence[str], source: str, target: str, url: str, model: str, *, slots: int, extra_body: dict[str, Any]
) -> tuple[list[str], Usage]:
    source, target = (langcodes.Language.get(code).display_name() for code in (source, target))
    order = f"Translate this line of a game from {source} into {target}. Reply with the translation only."

    def ask(text: str) -> Any:
        messages = [{"role": "user", "content": f"{order}\n\n{text}"}]
        body = {"model": model, "messages": messages, "max_tokens": _LONGEST_REPLY, **extra_body}
        return httpx2.post(f"{url}/chat/completions", json=body, timeout=None).raise_for_status().json()

    with ThreadPoolExecutor(slots) as pool:
        replies = list(pool.map(ask, texts))
    usage = Usage(
        request_count=len(replies),
        input_tokens=sum(reply["usage"]["prompt_tokens"] for reply in replies),
        output_tokens=sum(reply["usage"]["completion_tokens"] for reply in replies),
    )
    return [reply["choices"][0]["message"]["content"].strip() for reply in replies], usage
