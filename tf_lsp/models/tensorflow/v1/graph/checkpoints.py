"""What a checkpoint holds, on disk or from the program's own `save`, against what is restored."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import Final, NamedTuple

from tf_lsp.formats.checkpoints import CheckpointIndex, CheckpointState, Shapes
from tf_lsp.inference.core.files import read_file, spelled_path
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Dims, differ, size
from tf_lsp.inference.values.base import PLAIN_DATA, Const, Lost, Unknown, Value, as_str, is_plain
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.inference.values.text import path_text
from tf_lsp.models.tensorflow.v1.graph.resources import FULL_NAME, KERNEL_SHAPE, UNIQUE_NAME

_LATEST_FIELD: Final = "model_checkpoint_path"


class UnfitCheckpoint(Fact):
    """The checkpoint lacks a variable or, with `saved`, has it in another shape."""

    name: str
    variable: Tensor
    shape: Dims
    saved: Dims | None
    names: tuple[str, ...]


class _Saved(NamedTuple):
    prefix: str
    shapes: Shapes
    # Whether it holds no other variable.
    is_complete: bool


class _Latest(Unknown):
    """A folder's latest checkpoint, or its state. A test for None stays undecided."""

    __slots__ = ("prefix",)

    def __init__(self, prefix: str) -> None:
        super().__init__("the latest checkpoint", inert=True)
        self.prefix = prefix

    def join(self, other: Value, lost: Lost) -> Value | None:
        return PLAIN_DATA if is_plain(other) else None

    def member(self, name: str) -> Value:
        return self if name == _LATEST_FIELD else PLAIN_DATA


# Empty until the program saves. After that, the disk no longer tells.
_SAVED: StateKey[tuple[_Saved, ...]] = StateKey("saved", (), forget=keep, across_cells=True)


def has_saved(run: Run) -> bool:
    return run.world.get(_SAVED) != ()


@model("tf.train.latest_checkpoint", "tf.train.get_checkpoint_state")
def latest(call: Invocation) -> Value:
    folder = as_str(path_text(call.value("checkpoint_dir")))
    if folder is None or not call.is_none("latest_filename") or has_saved(call.run):
        return PLAIN_DATA
    name = read_file(call.run, Const(posixpath.join(folder, "checkpoint")), CheckpointState())
    return _Latest(posixpath.join(folder, name)) if name else PLAIN_DATA


def _entry(variable: Value) -> tuple[str, Dims] | None:
    """Its key in a checkpoint, and its shape. For a layer, those of the kernel."""
    if not isinstance(variable, Tensor) or (made := variable.op) is None:
        return None
    name = made.get(UNIQUE_NAME if made.call.is_a("tf.Variable") else FULL_NAME)
    if name and (kernel := made.get(KERNEL_SHAPE)):
        is_core = any(each.startswith("tf.layers.") for each in made.call.names)
        return f"{name}/{'kernel' if is_core else 'weights'}", kernel
    is_single = made.call.is_a("tf.Variable", "tf.get_variable")
    return (name, variable.shape) if name and is_single and variable.shape is not None else None


def note_saved(call: Invocation, variables: Iterable[Value], *, is_complete: bool) -> None:
    run, prefix = call.run, spelled_path(call.run, call.value("save_path"))
    entries = list(map(_entry, variables))
    shapes = {name: tuple(map(size, shape)) for name, shape in filter(None, entries)}
    is_named = prefix is not None and call.is_none("global_step")
    saved = _Saved(prefix or "", shapes, is_complete and None not in entries)
    run.set(run.world, _SAVED, (saved,) if is_named else None)


def _checkpoint_at(call: Invocation, path: Value) -> _Saved | None:
    run, own = call.run, call.run.world.get(_SAVED)
    prefix = spelled_path(run, Const(path.prefix) if isinstance(path, _Latest) else path)
    if prefix is None or own is None:
        return None
    if own:
        return own[0] if own[0].prefix == prefix else None
    spelled = path.prefix if isinstance(path, _Latest) else as_str(path_text(path))
    shapes = read_file(run, Const(f"{spelled}.index"), CheckpointIndex())
    return _Saved(prefix, shapes, True) if shapes else None


def require_fitting(call: Invocation, variables: Iterable[Value]) -> None:
    path = call.argument("save_path")
    if path is None or (held := _checkpoint_at(call, path.value)) is None:
        return
    for variable in variables:
        entry = _entry(variable)
        if entry is None or not isinstance(variable, Tensor):
            continue
        name, shape = entry
        saved = held.shapes.get(name)
        differs = saved is not None and (len(saved) != len(shape) or any(map(differ, saved, shape)))
        if differs or (saved is None and held.is_complete):
            names = tuple(held.shapes)
            call.run.record(UnfitCheckpoint(call.node, name, variable, shape, saved, names))
            return
