"""The public files that are typed into. They are downloaded on first use, and never run."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from scripts.corpus import folder_of
from scripts.public_projects.checkouts import restore


class Subject(NamedTuple):
    # A package of the corpus, or a repository with its commit.
    home: str
    commit: str | None
    file: str
    release: str

    def lay_out(self, clones: Path, root: Path) -> Path:
        """Put the file under `root`, with the Python files of its project."""
        if self.commit:
            restore(self.home, self.commit, clones.absolute(), root, "*.py", self.file)
        else:
            shutil.copytree(folder_of(self.home), root)
        # Without this file, pyrefly reports nothing.
        (root / "pyrefly.toml").touch()
        return root / self.file


SUBJECTS = {
    "library": Subject(
        "tensor2tensor", None, "tensor2tensor/models/research/transformer_vae.py", "1.15"
    ),
    "flat-script": Subject(
        "aymericdamien/TensorFlow-Examples",
        "6dcbe14649163814e72a22a999f20c5e247ce988",
        "examples/3_NeuralNetworks/dcgan.py",
        "1.15",
    ),
    "main-script": Subject(
        "google-research/bert", "eedf5716ce1268e56f0a50264a88cafad334ac61", "run_squad.py", "1.15"
    ),
    "notebook": Subject(
        "ageron/handson-ml3",
        "e3f3f9e66d58cfa1d068a498433063a1d3fba9ef",
        "10_neural_nets_with_keras.ipynb",
        "2.15",
    ),
    "NMF": Subject(
        "xiangwang1223/neural_graph_collaborative_filtering",
        "a718a4f2df7c3942ca0df6759926975762c61eed",
        "NGCF/NMF.py",
        "1.15",
    ),
    "back-prop": Subject(
        "hunkim/DeepLearningZeroToAll",
        "60c707e02af7bd950401faeadcc6c0e1b39b2978",
        "lab-09-7-sigmoid_back_prop.py",
        "1.15",
    ),
    "discogan": Subject(
        "wiseodd/generative-models",
        "b930d5fa9e2f69adfd4ea8ec759f38f6ce6da4c2",
        "GAN/disco_gan/discogan_tensorflow.py",
        "1.15",
    ),
    "ch17": Subject(
        "rasbt/python-machine-learning-book-3rd-edition",
        "bf62496f44a92a21d23250d5ed13d2d2e617e0e2",
        "ch17/ch17_part1.py",
        "2.3",
    ),
    "fundamentals": Subject(
        "mrdbourke/tensorflow-deep-learning",
        "bd065b806249f7b1155e5b1fabd130c5cfc9d184",
        "00_tensorflow_fundamentals.ipynb",
        "2.15",
    ),
    "retrain": Subject(
        "golbin/TensorFlow-Tutorials",
        "c8ac1e45ca27cccd228f316dd4f66afbc22f9016",
        "11 - Inception/retrain.py",
        "1.15",
    ),
}
# Drawn at random, and never profiled. Draw others once one of these has guided a change.
DRAWN = {
    "mpp": Subject(
        "taki0112/vit-tensorflow",
        "f16972989d9df478d7ee3ab1c45332d412801646",
        "vit_tensorflow/mpp.py",
        "2.10",
    ),
    "svm": Subject(
        "nfmcclure/tensorflow_cookbook",
        "d998edfe7df11177df2ea17814be7bd6193788c9",
        "04_Support_Vector_Machines/06_Implementing_Multiclass_SVMs/06_multiclass_svm.py",
        "1.15",
    ),
    "sketches": Subject(
        "trekhleb/machine-learning-experiments",
        "307992fe7d8e42decc53b821e815a16fcd3bf15a",
        "experiments/sketch_recognition_cnn/sketch_recognition_cnn.ipynb",
        "2.15",
    ),
    "video": Subject(
        "innat/VideoSwin",
        "d7bbf24e150c45e6472a002dc6fe54cc3587f96c",
        "guides/fine_tune/torch_lightning_videoswin_video_classification.ipynb",
        "2.15",
    ),
    "gan": Subject(
        "dragen1860/Deep-Learning-with-TensorFlow-book",
        "f99a94ed7d27cf7264bab37527e3c66735928f6d",
        "ch13-生成对抗网络/gan_train.py",
        "2.15",
    ),
    "convert": Subject(
        "leondgarse/keras_cv_attention_models",
        "687943d88f7a7beea4807e8f4db00f4b49da9ea8",
        "keras_cv_attention_models/efficientnet/convert_effnetv2_model.py",
        "2.15",
    ),
}


def cells_of(path: Path) -> list[str]:
    """The code cells of a notebook; a script is one cell."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return [text]
    cells = json.loads(text)["cells"]
    return ["".join(each["source"]) for each in cells if each["cell_type"] == "code"]


def as_script(notebook: Path) -> Path:
    """Its cells in one file, for the servers that take no notebooks."""
    script = notebook.with_name("notebook.py")
    text = re.sub(r"(?m)^( *)([%!])", r"\1pass  # \2", "\n".join(cells_of(notebook)))
    script.write_text(text + "\n", encoding="utf-8")
    return script
