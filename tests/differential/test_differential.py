"""What tf-lsp says of random calls is what real TensorFlow does."""

import random

import pytest

from tests.differential.claims import claims_about
from tests.differential.drawing import all_generators
from tests.differential.harness import compare, draw_cases
from tests.support.real import is_requested
from tf_lsp.inference.shapes.partial import DYNAMIC
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models import load_models
from tf_lsp.models.tensorflow.ops.call import OP_MODELS

QUICK_SAMPLE = 500


def test_every_shape_model_has_a_generator():
    load_models()
    generated = {generator.name for generator in all_generators()}
    assert [name for name, names in OP_MODELS.items() if generated.isdisjoint(names)] == []


@pytest.mark.parametrize(
    ("dtype", "shape", "holds"),
    [
        ("float32", (DYNAMIC, 3), True),
        (None, (2, None), True),
        ("int32", (DYNAMIC, 3), False),
        ("float32", (4, 3), False),
        ("float32", (DYNAMIC, DYNAMIC), False),
        ("float32", (None,), False),
    ],
)
def test_a_wrong_claim_is_noticed(dtype, shape, holds):
    seen = {"dtype": "float32", "shape": [None, 3], "actual": [2, 3]}
    assert all(claims_about(Tensor(dtype, shape), seen)) is holds


@pytest.mark.tensorflow
@pytest.mark.parametrize("release", list(filter(is_requested, ["1.15", "2.15", "2.22"])))
def test_a_sample_agrees_with_tensorflow(release):
    cases = draw_cases(all_generators(), release, rounds=1, seed=0)
    verdicts = list(compare(random.Random(0).sample(cases, QUICK_SAMPLE)))
    assert not "\n".join(verdict.report() for verdict in verdicts if verdict.fault)
    # Of what was learned, only a few kinds of refusal are known.
    written = [verdict for verdict in verdicts if verdict.case.generator.area != "learned"]
    invalid = [verdict for verdict in written if verdict.is_invalid]
    assert sum(bool(verdict.errors) for verdict in invalid) > 0.75 * len(invalid)
