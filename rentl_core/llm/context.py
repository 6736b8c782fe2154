"""Notices a prompt that Ollama has cut. It drops the start, where the instructions are, and answers as usual."""

from rentl_core.llm.dialects import OLLAMA
from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.loose import at
from rentl_core.llm.replies import Response
from rentl_core.llm.servers import Server
from rentl_schemas.usage import Usage

_USUAL_SIZES = tuple(2**power for power in range(11, 19))
# It keeps a few tokens of the start, and adds them to half of the context.
_KEPT_TOKENS = 5


def require_room(server: Server, prompt_tokens: int) -> None:
    """Before sending. Other servers count exactly, and say so if a prompt is too long."""
    if server.dialect is OLLAMA and server.context_tokens and prompt_tokens > server.context_tokens:
        said = f"about {prompt_tokens:,} tokens, and Ollama would cut it to its context of {server.context_tokens:,}"
        raise Fault(Kind.PROMPT_TOO_LONG, said, reached=False)


def require_uncut(server: Server, prompt_tokens: int, response: Response, usage: Usage) -> None:
    """`prompt_tokens` is the estimate of what was sent."""
    # Behind a gateway, only the reply tells which program wrote it.
    if server.dialect is not OLLAMA and at(response.document, "system_fingerprint") != "fp_ollama":
        return
    context, read = server.context_tokens, usage.input_tokens
    if context and usage.total_tokens > context:  # The start is also dropped when the reply runs out of room.
        raise Fault(Kind.PROMPT_TOO_LONG, f"with its reply it passed Ollama's context of {context:,} tokens")
    sizes = (context // 2,) if context else _USUAL_SIZES
    if prompt_tokens > 1.1 * read and any(abs(read - size) <= _KEPT_TOKENS for size in sizes):
        raise Fault(Kind.PROMPT_TOO_LONG, f"Ollama read only {read:,} of about {prompt_tokens:,} tokens")
