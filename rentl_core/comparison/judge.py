"""Which model judges: the project's default one, or one named on the command line."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rentl_core.config.environment import read_environment
from rentl_core.config.loading import load_project
from rentl_core.errors import ConfigError, InvalidInput
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig, api_url
from rentl_schemas.config.pipeline import RetryConfig

_TEMPERATURE = 0.7


@dataclass(frozen=True)
class Judge:
    model: ModelConfig
    endpoint: EndpointConfig
    retry: RetryConfig
    environment: Mapping[str, str] = field(repr=False)
    state_dir: Path


def choose_judge(config_path: Path, model_id: str | None, base_url: str | None, key_variable: str | None) -> Judge:
    """Blocking. An empty `key_variable` means that the server needs no key."""
    model_id = model_id.strip() if model_id else None
    if base_url is None:
        return _of_the_project(config_path, model_id, key_variable)
    if not model_id:
        raise InvalidInput("--judge-base-url needs a model.", "Add --judge-model.")
    try:
        endpoint = EndpointConfig(provider_name="judge", base_url=api_url(base_url))
    except ValueError as error:
        raise InvalidInput("--judge-base-url is not a usable address.", f"To mend it, {error}.") from None
    if key_variable is None:
        key_variable = "RENTL_OPENROUTER_API_KEY" if endpoint.is_openrouter else "OPENAI_API_KEY"
    folder = config_path.absolute().parent
    environment = read_environment(folder, filter(None, [key_variable])).values
    if key_variable and not environment.get(key_variable):
        raise ConfigError(
            "The variable that --judge-api-key-env names is not set."
            if not key_variable.isupper()  # It may be the key itself.
            else f"The judge's key is read from {key_variable}, which is not set.",
            'Set it, name another with --judge-api-key-env, or pass --judge-api-key-env "" for a server without keys.',
        )
    endpoint = endpoint.model_copy(update={"api_key_env": key_variable or None})
    model = ModelConfig(model_id=model_id, temperature=_TEMPERATURE)
    return Judge(model, endpoint, RetryConfig(), environment, folder / ".rentl")


def _of_the_project(config_path: Path, model_id: str | None, key_variable: str | None) -> Judge:
    project = load_project(config_path)
    model = project.config.pipeline.default_model
    if model_id and (model is None or model.model_id != model_id):
        model = ModelConfig(model_id=model_id)  # The default model's prices are not this one's.
    if model is None:
        raise ConfigError("The config has no pipeline.default_model to judge with.", "Pass --judge-model.")
    endpoint = project.config.endpoint_for(model)
    if endpoint.kind == "embedded":
        raise ConfigError(
            "The embedded model only translates, and cannot judge.",
            "Pass --judge-base-url and --judge-model, or score with --reference.",
        )
    if key_variable is not None:
        endpoint = endpoint.model_copy(update={"api_key_env": key_variable or None})
    model = model.model_copy(update={"temperature": _TEMPERATURE, "endpoint_ref": None})
    return Judge(model, endpoint, project.config.retry, project.environment, project.state_dir)
