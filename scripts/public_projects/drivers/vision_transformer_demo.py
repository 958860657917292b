import numpy as np
import tensorflow as tf
from vit_tensorflow.vit import ViT

v = ViT(
    image_size=32,
    patch_size=4,
    num_classes=4,
    dim=16,
    depth=2,
    heads=2,
    mlp_dim=32,
    dropout=0.1,
    emb_dropout=0.1,
)
images = np.random.RandomState(0).rand(4, 32, 32, 3).astype("float32")
print("result", *v(tf.constant(images)).numpy()[0])
v.compile("adam", tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True))
run = v.fit(images, np.arange(4), batch_size=4, epochs=3, verbose=0)
print("result", *run.history["loss"])
