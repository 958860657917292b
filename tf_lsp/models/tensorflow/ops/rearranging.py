"""Ops that give one tensor's elements another shape."""

from __future__ import annotations

from tf_lsp.api import behaviours
from tf_lsp.inference.shapes import axes
from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import dims_of
from tf_lsp.inference.values.tensors import Contents
from tf_lsp.models.arrays import conflicts
from tf_lsp.models.arrays.operands import INDICES, Operand
from tf_lsp.models.tensorflow.ops import contents
from tf_lsp.models.tensorflow.ops.call import OpCall, op
from tf_lsp.models.tensorflow.ops.kernel_checks import require_distinct_axes


def _check_target(call: OpCall, target: Shape) -> None:
    call.whole_sizes("shape")
    if target and target.count(-1) > 1:
        call.reject(conflicts.InvalidSize(call.node_of("shape"), "second -1", call.value("shape")))
    if any(isinstance(dim, int) and dim < -1 for dim in target or ()):
        call.reject(conflicts.InvalidSize(call.node_of("shape"), "negative", call.value("shape")))
    is_strict = call.version not in behaviours.RESHAPE_TAKES_LONE_SIZE
    call.tensor("shape", dtypes=INDICES, min_rank=int(is_strict))


@op("tf.reshape")
def reshape(call: OpCall) -> Value:
    x, target = call.tensor("tensor"), call.shape("shape", wildcard=True)
    _check_target(call, target)
    shape = call.reshape(x, target, call.node_of("shape"))
    known: Contents = None
    if shape is not None and shapes.is_static(shape) and len(shape) < 2:
        flat = contents.flattened(x.contents)
        if len(flat) == shapes.product(shape):
            known = tuple(flat) if shape else flat[0]
    return call.output(x.dtype, shape, contents=known)


@op("tf.expand_dims")
def expand_dims(call: OpCall) -> Value:
    x, axis = call.tensor("input"), (call.ints("axis", "dim") or (None,))[0]
    known = (x.contents,) if call.axis(x, axis, extra=1) == 0 else None
    return call.output(x.dtype, axes.expand(call, x, [axis]), contents=known)


@op("tf.squeeze")
def squeeze(call: OpCall) -> Value:
    x, given = call.tensor("input"), call.ints("axis", "squeeze_dims")
    if given == () or not call.has("axis", "squeeze_dims"):
        return call.output(x.dtype, axes.squeeze_all(x.shape, named=bool(call.run.sketching)))
    return call.output(x.dtype, axes.squeeze(call, x, given))


@op("tf.transpose")
def transpose(call: OpCall) -> Value:
    x = call.tensor("a")
    if not call.has("perm"):
        return call.output(x.dtype, axes.reverse(x.shape))
    if call.mode is Mode.EAGER:
        require_distinct_axes(call, "perm")
    order = call.ints("perm")
    if (call.replay or x.rank is None) and order == tuple(range(len(order or ()))):
        return call.like(x)  # the graph's optimiser drops it, and so never checks its length
    return call.output(x.dtype, axes.permute(call, x, order, "perm"))


@op("tf.tile")
def tile(call: OpCall) -> Value:
    x, multiples = call.tensor("input"), call.shape("multiples")
    call.tensor("multiples", rank=1, dtypes=INDICES)
    if multiples is None:
        return call.output(x.dtype, shapes.unknown_dims(x.rank))
    if x.rank is not None:
        call.length_is("multiples", multiples, x.rank, of=x)
    return call.output(x.dtype, axes.tile(call.rank(x, len(multiples)).shape, multiples))


@op("tf.repeat")
def repeat(call: OpCall) -> Value:
    x, repeats = call.tensor("input"), call.tensor("repeats")
    times = call.size("repeats") if repeats.shape == () else None
    if not call.has("axis"):
        count = None if x.shape is None else shapes.product([*x.shape, times])
        return call.output(x.dtype, shapes.sizes_only((count,)))
    axis = call.axis(x, call.integer("axis")) if x.rank else None
    if x.shape is None or axis is None:
        return call.output(x.dtype, None)
    shape = shapes.with_dim(x.shape, axis, shapes.product([x.dim(axis), times]))
    return call.output(x.dtype, shapes.sizes_only(shape))


def _rows(table: Operand) -> list[Shape]:
    """The pairs of a table such as `paddings`; none if not even their number is known."""
    if (rows := known_items(table.value)) is not None:
        return [dims_of(row) for row in rows]
    return list(map(contents.sizes, table.contents)) if isinstance(table.contents, tuple) else []


@op("tf.pad")
def pad(call: OpCall) -> Value:
    x, paddings = call.tensor("tensor"), call.tensor("paddings", rank=2, dtypes=INDICES)
    call.dim_is(paddings, 1, 2)
    count = shapes.size(paddings.dim(0))
    if count is not None and x.rank is not None:
        call.length_is("paddings", range(count), x.rank, of=x)
    rank = x.rank if count is None else count
    amounts = _rows(paddings) or [None] * (rank or 0)
    return call.output(x.dtype, None if rank is None else axes.pad(x, amounts))


@op("tf.reverse", "tf.roll")
def reverse(call: OpCall) -> Value:
    x = call.tensor("tensor", "input")
    if call.is_a("tf.reverse"):
        call.tensor("axis", rank=1)
    for axis in call.ints("axis") or ():
        call.axis(x, axis)
    return call.like(x)


@op("tf.reverse_sequence")
def reverse_sequence(call: OpCall) -> Value:
    x, lengths = call.tensor("input"), call.tensor("seq_lengths", rank=1)
    axis = call.integer("batch_axis", "batch_dim") if call.has("batch_axis", "batch_dim") else 0
    if axis is not None:
        call.same_dim(x, axis, lengths, 0)
    return call.output(x.dtype, shapes.sizes_only(x.shape))


@op("tf.broadcast_to")
def broadcast_to(call: OpCall) -> Value:
    x, target = call.tensor("input"), call.shape("shape")
    return call.output(x.dtype, shapes.sizes_only(axes.broadcast_to(call, x, target)))


@op("tf.space_to_depth", "tf.depth_to_space", "tf.nn.space_to_depth", "tf.nn.depth_to_space")
def move_blocks(call: OpCall) -> Value:
    x, block = call.tensor("input"), call.size("block_size")
    if not shapes.is_sized(block) or not (
        call.is_none("data_format") or call.string("data_format") == "NHWC"
    ):
        return call.output(x.dtype, None)
    x = call.rank(x, 4)
    if call.is_a("tf.space_to_depth", "tf.nn.space_to_depth"):
        height, width = call.divide(x, 1, block), call.divide(x, 2, block)
        depth = shapes.product([x.dim(3), block * block])
    else:
        height, width = (shapes.product([x.dim(axis), block]) for axis in (1, 2))
        depth = call.divide(x, 3, block * block)
    return call.output(x.dtype, (x.dim(0), height, width, depth))


@op("tf.space_to_batch", "tf.space_to_batch_nd", "tf.batch_to_space", "tf.batch_to_space_nd")
def move_blocks_to_batch(call: OpCall) -> Value:
    x, margins = call.tensor("input"), _rows(call.tensor("paddings", "crops"))
    blocks = call.ints("block_shape", "block_size") or ()
    blocks = blocks * 2 if call.tensor("block_shape", "block_size").rank == 0 else blocks
    if x.shape is None or not 0 < len(blocks) == len(margins) < len(x.shape):
        return call.output(x.dtype, shapes.unknown_dims(x.rank))
    amounts = [shapes.total(pair) if pair else None for pair in margins]
    along = zip(x.shape[1:], blocks, amounts, strict=False)
    if call.accepts("paddings"):
        batch = shapes.product([x.dim(0), *blocks])
        sizes = [shapes.quotient(shapes.total([dim, more]), block) for dim, block, more in along]
    else:
        batch = call.divide(x, 0, shapes.product(blocks))
        sizes = [shapes.difference(shapes.product([dim, block]), cut) for dim, block, cut in along]
    return call.output(x.dtype, shapes.sizes_only((batch, *sizes, *x.shape[len(sizes) + 1 :])))


@op("tf.unravel_index")
def unravel_index(call: OpCall) -> Value:
    indices, dims = call.tensor("indices"), call.tensor("dims")
    shape = None if indices.shape is None else (dims.dim(0), *indices.shape)
    return call.output(None, shapes.sizes_only(shape))


@op("tf.meshgrid")
def meshgrid(call: OpCall) -> Value:
    vectors = [call.operand(each.value, each.node) for each in call.given.positional]
    indexing = call.string("indexing") if call.argument("indexing") else "xy"
    if call.given.is_open or indexing is None:
        return call.unseen()
    dims = [None if x.shape is None else shapes.product(x.shape) for x in vectors]
    if indexing == "xy":
        dims[:2] = dims[1::-1]
    shape = shapes.sizes_only(tuple(dims))
    grids = [call.output(x.dtype if x.is_tensor else None, shape) for x in vectors]
    return call.run.new_list(grids, call.node)
