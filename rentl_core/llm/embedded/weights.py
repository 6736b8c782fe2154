"""Finds the model's weights, downloading and converting them on first use."""

import hashlib
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from rentl_core.errors import ConfigError
from rentl_core.llm.errors import Fatal

_PACKAGES = ("ctranslate2", "huggingface_hub", "numpy", "platformdirs", "safetensors", "sentencepiece")
_FILES = ("config.json", "spiece.model", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# Raise it when the converter's output changes, so that older conversions are not reused.
_LAYOUT = 1


def converted_model(model_id: str) -> Path:
    """The folder that CTranslate2 loads. It blocks, and uses the network only if there is no such folder yet."""
    if missing := [package for package in _PACKAGES if find_spec(package) is None]:
        raise ConfigError(
            f"The embedded translator needs packages that are not installed: {', '.join(missing)}.",
            "Run `uv sync --extra embedded` in rentl's folder, or `pip install 'rentl-flows[embedded]'`.",
        )
    own_folder = None if _HUB_NAME.fullmatch(model_id) else _own_folder(model_id)
    folder = _cache_folder(model_id, own_folder)
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _convert_into(folder, own_folder or _download(model_id))
    except OSError as error:
        raise Fatal(
            f"The embedded translator cannot be stored in {folder.parent}: {error.strerror or error}.",
            "Make that folder writable, with 400 MB free, and run the same command again.",
            code="io_error",
        ) from error
    return folder


def _own_folder(model_id: str) -> Path:
    folder = Path(model_id).expanduser()
    if not folder.is_absolute():
        raise ConfigError(
            f"model_id {model_id!r} is neither a name at Hugging Face nor a folder's full path.",
            'Write "google-t5/t5-small", or the full path of a folder that holds a T5 model.',
        )
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise ConfigError(
            f"The model folder {folder} lacks {', '.join(missing)}.", "Copy them there, or correct model_id."
        )
    return folder


def _cache_folder(model_id: str, own_folder: Path | None) -> Path:
    from platformdirs import user_cache_path

    stats = [(own_folder / name).stat() for name in _FILES] if own_folder else []
    version = repr((_LAYOUT, model_id, [(stat.st_size, stat.st_mtime_ns) for stat in stats]))
    name = f"{Path(model_id).name}-{hashlib.sha256(version.encode()).hexdigest()[:12]}"
    return user_cache_path("rentl", appauthor=False) / "models" / name


def _convert_into(folder: Path, source: Path) -> None:
    from rentl_core.llm.embedded.conversion import convert

    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        convert(source, partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _download(model_id: str) -> Path:
    from huggingface_hub import hf_hub_download  # pyright: ignore[reportUnknownVariableType]

    try:
        # The hub's client draws a progress bar on a terminal, and none in a pipe.
        paths = [hf_hub_download(model_id, name) for name in _FILES]
    except Exception as error:  # Its errors include those of whichever HTTP library it is built on.
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise Fatal(
            f"The embedded translator {model_id} could not be downloaded from Hugging Face: {cause}.",
            "Only the first run needs the internet: check the connection and model_id, then run again. To stay "
            f"offline, set model_id to the full path of a folder that holds {', '.join(_FILES)}.",
            code="model_download_failed",
        ) from error
    return Path(paths[-1]).parent
