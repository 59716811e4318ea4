"""Loads a Piper model, and keeps it in a form that loads in a quarter of the time."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import onnxruntime

from descant.host import piper_voice

# The node of the model that holds how many frames each symbol lasts.
_DURATIONS = b"/Ceil_output_0"
_GRAPH, _WEIGHTS = "graph.onnx", "weights"
_SUFFIX = ".prepared"
_PROVIDERS = ["CPUExecutionProvider"]


def session_for(model: Path, stem: Path) -> Any:
    """A session that gives a model's audio and its durations.

    The prepared form is kept in a folder named by `stem`. Any exception is caught on the way, since
    the errors of onnxruntime share no base class.
    """
    prepared = stem.with_suffix(_SUFFIX)
    onnxruntime.disable_telemetry_events()
    with suppress(Exception):
        return onnxruntime.InferenceSession(str(prepared / _GRAPH), _options(), _PROVIDERS)
    whole = piper_voice.bytes_of(model) + _extra_output(_DURATIONS)
    with suppress(Exception):
        return _preparing(whole, prepared)
    return onnxruntime.InferenceSession(whole, _options(), _PROVIDERS)


def _preparing(whole: bytes, prepared: Path) -> Any:
    """Saves a smaller graph, with its weights in a file that is mapped and not parsed."""
    with piper_voice.preparing(prepared) as draft:
        options = _options()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(draft / _GRAPH)
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", _WEIGHTS
        )
        # That one reorders sums. Without it, the speech is the same to the last bit.
        return onnxruntime.InferenceSession(
            whole, options, _PROVIDERS, disabled_optimizers=["TransposeOptimizer"]
        )


def _options() -> Any:
    options = onnxruntime.SessionOptions()
    # An optimised graph speaks no faster.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return options


def _extra_output(name: bytes) -> bytes:
    """The bytes that add an output to a model when they follow it.

    That works because protocol buffers merge when joined.
    """
    # From the inside out: a value's name, the graph's output, the model's graph.
    for field in (1, 12, 7):
        name = bytes([field << 3 | 2, len(name)]) + name
    return name
