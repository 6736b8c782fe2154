"""What each known provider and server wants, beyond the common chat API."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import JsonValue

Fields = dict[str, JsonValue]

_LEAST_EFFORTS = ("none", "minimal", "low")
LEAST_THINKING: tuple[Fields, ...] = tuple({"reasoning_effort": effort} for effort in _LEAST_EFFORTS)
_DISABLED: tuple[Fields, ...] = ({"thinking": {"type": "disabled"}},)
_BY_TEMPLATE: tuple[Fields, ...] = ({"chat_template_kwargs": {"enable_thinking": False}},)


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    least_thinking: tuple[Fields, ...] = ()
    """Ways to turn thinking off or down, best first."""
    limit_name: str = "max_tokens"
    is_local: bool = False
    """A program that runs open models. It takes any sampling setting, and its own defaults are made for chatting."""
    more_context: str = "Give the model a larger context"


UNKNOWN = Dialect("the server")
OPENAI = Dialect("OpenAI", LEAST_THINKING, "max_completion_tokens")
AZURE = Dialect("Azure", LEAST_THINKING, "max_completion_tokens")
OPENROUTER = Dialect("OpenRouter", tuple({"reasoning": {"effort": effort}} for effort in _LEAST_EFFORTS))
GEMINI = Dialect("Gemini", LEAST_THINKING)
ANTHROPIC = Dialect("Anthropic", _DISABLED)
DEEPSEEK = Dialect("DeepSeek", _DISABLED)

LLAMA_CPP = Dialect(
    "llama.cpp", _BY_TEMPLATE, is_local=True, more_context="Start llama-server with a larger --ctx-size"
)
OLLAMA = Dialect(
    "Ollama", LEAST_THINKING[:1], is_local=True, more_context="Start Ollama with a larger OLLAMA_CONTEXT_LENGTH"
)
VLLM = Dialect("vLLM", _BY_TEMPLATE, is_local=True, more_context="Start vLLM with a larger --max-model-len")
LM_STUDIO = Dialect(
    "LM Studio", LEAST_THINKING[:1], is_local=True, more_context="Load the model with a larger context length"
)

_BY_DOMAIN = {
    "openai.com": OPENAI,
    "openai.azure.com": AZURE,
    "openrouter.ai": OPENROUTER,
    "generativelanguage.googleapis.com": GEMINI,
    "anthropic.com": ANTHROPIC,
    "deepseek.com": DEEPSEEK,
}


def dialect_at(url: str | None) -> Dialect:
    """As far as the address tells. A local server has to be asked."""
    host = f".{urlsplit(url or '').hostname}"
    return next((dialect for domain, dialect in _BY_DOMAIN.items() if host.endswith(f".{domain}")), UNKNOWN)
