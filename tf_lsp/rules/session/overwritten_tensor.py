from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.fixes import editing, places
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.base import UNKNOWN, as_int, is_plain
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.tensorflow.v1.graph.facts import Feed, SessionRun
from tf_lsp.models.tensorflow.v1.graph.growth import is_periodic
from tf_lsp.rules.findings import Finding, Related, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.session._misfits import bad_fetches, bad_keys, overwriting
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, enclosing_statement, parent, receiver_node, walk


@rule(
    "overwritten-tensor",
    Severity.ERROR,
    calls=["np.ndarray.eval"],
    raises=["TypeError", "AttributeError"],
    tracebacks=[
        r"Cannot interpret feed_dict key as Tensor: Can not convert a (ndarray|u?int\d+|float\d+)",
        r"(?s)(feed_dict|\.run\(|\.eval\().*unhashable type: 'numpy\.ndarray'",
        r"Fetch argument .* has invalid type <(class|type) '(numpy\.\w+|NoneType)'>",
        r"Can not convert a (ndarray|u?int\d+|float\d+) into a Tensor",
        r"unhashable type: 'numpy\.ndarray'",
        r"'numpy\.\w+' object has no attribute 'eval'",
    ],
    fixable=True,
)
def overwritten_tensor(fact: SessionRun | ApiCall, analysis: Analysis) -> Iterator[Finding]:
    """The name of a tensor is given to its value, and is then fetched or fed again.

    After `loss = sess.run(loss)`, `loss` is a NumPy value. The first pass of a loop works, and the
    second fails.

    The fix gives the value a name of its own.

    Wrong on 1.15 and 2.22:

    ```python
    with tf.compat.v1.Session() as sess:
        noise = tf.random.normal([])
        for step in range(2):
            noise = sess.run(noise)
            print(noise)
    ```

    Right:

    ```python
    with tf.compat.v1.Session() as sess:
        noise = tf.random.normal([])
        for step in range(2):
            value = sess.run(noise)
            print(value)
    ```
    """
    if isinstance(fact, ApiCall):
        misuses = [(receiver_node(fact.node), fact.receiver or UNKNOWN, "evaluated")]
    else:
        keys = [*bad_keys(fact), *filter(_is_own_key, fact.feeds)]
        misuses = [(each.node, each.value, "fetched") for each in bad_fetches(fact)]
        misuses += ((each.key_node, each.key, "a key of `feed_dict`") for each in keys)
        for node, target in _overwritten_on_some_passes(fact, analysis):
            yield _finding(node, target, "fetched", analysis)
    for node, value, use in misuses:
        if overwritten := overwriting(analysis, node, value):
            yield _finding(node, overwritten, use, analysis)


def _is_own_key(feed: Feed) -> bool:
    """`{y: y}`, where `y` is data of which nothing more is known."""
    return feed.key is feed.value and isinstance(feed.key_node, nodes.Name) and is_plain(feed.key)


def _overwritten_on_some_passes(
    run: SessionRun, analysis: Analysis
) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    """`if step % 100 == 0: loss = sess.run(loss)`, after which the name may hold either."""
    loop = run.site.loops[-1] if run.site.loops else None
    if loop is None or loop.length == 1:
        return
    tests = [test for test, _ in run.site.branches[loop.branch_depth :]]
    if not tests or not all(map(is_periodic, tests)):
        return
    statement = parent(run.node)
    if isinstance(statement, nodes.Display):
        statement = parent(statement)
    if not isinstance(statement, nodes.Assign) or loop.node not in ancestors(statement):
        return
    if loop.length and loop.length < 2 * _longest_period(tests, analysis):
        return
    for value, node, _ in run.fetches:
        if isinstance(value, Tensor) and isinstance(node, nodes.Name):
            stores = [
                each for each in places.mentions(loop.node, node.id) if places.is_stored(each)
            ]
            if len(stores) == 1 and enclosing_statement(stores[0]) is statement:
                yield node, stores[0]


def _longest_period(tests: list[nodes.Node], analysis: Analysis) -> int:
    remainders = (each for each in walk(tests) if isinstance(each, nodes.BinOp) and each.op == "%")
    periods = (
        each.right.value
        if isinstance(each.right, nodes.Constant)
        else as_int(analysis.value_of(each.right))
        for each in remainders
    )
    return max(each if isinstance(each, int) else 1 for each in periods)


def _finding(node: nodes.Node, target: nodes.Node, use: str, analysis: Analysis) -> Finding:
    return Finding(
        node,
        f"{quote(node)} has been overwritten with a plain value, so it cannot be {use}. "
        "Give the value a name of its own",
        _renaming(target, analysis) if isinstance(target, nodes.Name) else [],
        [Related(target, "The tensor is overwritten here")],
    )


def _renaming(target: nodes.Name, analysis: Analysis) -> list[Fix]:
    """Rename the target, and the later mentions that are neither fetched nor fed."""
    body = places.scope_body(target)
    start = enclosing_statement(target).span.end
    later = [each for each in places.mentions(body, target.id) if each.span.start >= start]
    if any(map(places.is_stored, later)):
        return []
    as_tensor: set[nodes.Node] = set()
    for run in analysis.facts_of(SessionRun):
        as_tensor.update((each.node for each in run.fetches), (each.key_node for each in run.feeds))
    renamed = [target, *(each for each in later if each not in as_tensor and not _is_run(each))]
    name = places.unused_name(target.source, f"{target.id}_value")
    edits = [editing.replace(each, name) for each in renamed]
    return [Fix(f"Call the value `{name}`", edits, Safety.UNSAFE)]


def _is_run(name: nodes.Name) -> bool:
    owner = parent(name)
    return isinstance(owner, nodes.Attribute) and owner.attr.id == "eval"
