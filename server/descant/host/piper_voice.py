"""Finds the Piper voice for English, and fetches it when the user has agreed to that."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from descant.host.cache import cache_folder
from descant.source.diagnostics import DescantError

REPOSITORY = "rhasspy/piper-voices"
NAME = "en_US-ljspeech-medium"
MEGABYTES = 64
_MODEL = f"en/en_US/ljspeech/medium/{NAME}.onnx"


def voices_folder() -> Path:
    return cache_folder() / "voices"


def find(named: Path | None = None) -> Path | None:
    """The model's file: a named one, else the fetched one if it is there. Nothing is downloaded."""
    if named is None and (stated := os.environ.get("DESCANT_PIPER_VOICE")):
        named = Path(stated)
    if named is None:
        return _with_settings([voices_folder() / _MODEL])
    place = Path(os.path.expanduser(named)).absolute()
    models = sorted(place.glob("*.onnx")) if os.path.isdir(place) else [place]
    if found := _with_settings(sorted(models, key=lambda model: model.stem != NAME)):
        return found
    raise DescantError(f"there is no Piper voice at {named}: it is NAME.onnx with NAME.onnx.json")


def _with_settings(models: list[Path]) -> Path | None:
    return next((m for m in models if os.path.isfile(m) and os.path.isfile(f"{m}.json")), None)


def download() -> None:
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise DescantError("the English voice needs Descant's `sing` extra") from None
    try:
        for name in (_MODEL, f"{_MODEL}.json"):
            hf_hub_download(REPOSITORY, name, local_dir=voices_folder(), token=False)
    # The client's errors share no base class, and change with its HTTP library.
    except Exception as problem:
        why = str(problem).partition("\n")[0] or type(problem).__name__
        raise DescantError(f"can't download the English voice: {why}") from problem


def was_declined() -> bool:
    return os.path.exists(voices_folder() / "declined")


def decline() -> None:
    """Remember that the user said no to the download, so that the question is asked once."""
    with suppress(OSError):
        voices_folder().mkdir(parents=True, exist_ok=True)
        (voices_folder() / "declined").touch()


def bytes_of(model: Path) -> bytes:
    return model.read_bytes()


def settings_of(model: Path) -> bytes:
    """The JSON that lies beside a model."""
    return Path(f"{model}.json").read_bytes()


@contextmanager
def preparing(prepared: Path) -> Iterator[Path]:
    """A folder to fill with a quicker form of a model, which then takes the given name."""
    import shutil
    import tempfile

    folder, suffix = prepared.parent, prepared.suffix
    folder.mkdir(parents=True, exist_ok=True)
    # They are large: those of other voices and versions go, and those that were cut off.
    for stale in folder.glob(f"*{suffix}"):
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(suffix, dir=folder, ignore_cleanup_errors=True) as unfinished:
        yield Path(unfinished)
        # Another process may have been quicker.
        with suppress(OSError):
            Path(unfinished).rename(prepared)


if __name__ == "__main__":
    try:
        download()
    except DescantError as error:
        raise SystemExit(f"error: {error}") from None
