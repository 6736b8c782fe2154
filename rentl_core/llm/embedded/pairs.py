"""The language pairs that T5 was trained on. Asked for another, it answers in the wrong language without complaint."""

from rentl_core.errors import ConfigError

TARGET_NAMES = {"de": "German", "fr": "French", "ro": "Romanian"}


def base_language(code: str) -> str:
    return code.partition("-")[0].lower()


def require_pair(model_id: str, source: str, target: str) -> None:
    if base_language(source) != "en" or base_language(target) not in TARGET_NAMES:
        raise ConfigError(
            f"The embedded translator ({model_id}) cannot translate {source} into {target}. "
            "It goes only from English into French, German or Romanian.",
            "For this pair, give [endpoint] the base_url of an OpenAI-compatible server.",
        )
