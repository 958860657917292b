"""Keras's process-wide settings: the image layout and the dtype that layers compute in."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import NONE, SOME_STR, Const, Value, as_str
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep

_UNTOUCHED: Final = ""
_FORMAT: StateKey[str] = StateKey("image data format", _UNTOUCHED, forget=keep, across_cells=True)
_FLOATX: StateKey[str] = StateKey("floatx", _UNTOUCHED, forget=keep, across_cells=True)
_MIXED: StateKey[str] = StateKey("mixed precision", forget=keep, across_cells=True)
_MIXED_POLICIES: Final = {"mixed_float16": "float16", "mixed_bfloat16": "bfloat16"}
_ORDERINGS: Final = {"th": "channels_first", "tf": "channels_last"}


def _setting(run: Run, key: StateKey[str], default: str, *setters: str) -> str | None:
    held = run.world.get(key)
    if held != _UNTOUCHED:
        return held
    # Nothing tells what ran before a function that nothing calls.
    may_be_set = run.site.standalone and run.mentions(*setters)
    return None if may_be_set else default


def image_data_format(run: Run) -> str | None:
    return _setting(
        run,
        _FORMAT,
        run.api.release.image_data_format,
        "set_image_data_format",
        "set_image_dim_ordering",
    )


def floatx(run: Run) -> str | None:
    return _setting(
        run,
        _FLOATX,
        run.api.release.floatx,
        "set_floatx",
        "set_dtype_policy",
        "set_global_policy",
        "set_policy",
    )


def note_policy(run: Run, layer: Instance) -> None:
    """A layer keeps the policy under which it is made."""
    if dtype := run.world.get(_MIXED):
        run.set(layer, _MIXED, dtype)


def compute_dtype(run: Run, layer: Instance) -> str | None:
    """Of a layer that was given no `dtype`."""
    return layer.get(_MIXED) or floatx(run)


@model("keras.backend.set_image_data_format", "keras.config.set_image_data_format", params="format")
def set_image_data_format(call: Invocation) -> Value:
    call.run.set(call.run.world, _FORMAT, call.string("data_format", "format"))
    return NONE


@model(
    "keras.backend.set_image_dim_ordering",
    "keras.backend.common.set_image_dim_ordering",
    params="dim_ordering",
)
def set_image_dim_ordering(call: Invocation) -> Value:
    call.run.set(call.run.world, _FORMAT, _ORDERINGS.get(call.string("dim_ordering") or ""))
    return NONE


@model("keras.backend.image_data_format", "keras.config.image_data_format")
def get_image_data_format(call: Invocation) -> Value:
    layout = image_data_format(call.run)
    return Const(layout) if layout else SOME_STR


@model("keras.backend.floatx", "keras.config.floatx")
def get_floatx(call: Invocation) -> Value:
    dtype = floatx(call.run)
    return Const(dtype) if dtype else SOME_STR


@model(
    "keras.backend.set_floatx",
    "keras.config.set_floatx",
    "keras.config.set_dtype_policy",
    "keras.mixed_precision.set_global_policy",
    "keras.mixed_precision.experimental.set_policy",
)
def set_dtype_policy(call: Invocation) -> Value:
    """A layer keeps the policy under which it was made, so no one dtype holds from here on."""
    policy = call.value("value", "policy")
    if isinstance(policy, Instance) and policy.constructor and not policy.cls:
        policy = policy.constructor.value("name")
    call.run.set(call.run.world, _MIXED, _MIXED_POLICIES.get(as_str(policy) or ""))
    if as_str(policy) != call.run.api.release.floatx:
        call.run.set(call.run.world, _FLOATX, None)
    return NONE
