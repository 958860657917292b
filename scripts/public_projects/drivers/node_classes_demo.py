import numpy as np
import pandas as pd
import stellargraph as sg
import tensorflow as tf

papers = np.arange(24)
features = pd.DataFrame(np.random.RandomState(0).rand(len(papers), 6))
citations = pd.DataFrame({"source": papers, "target": (papers * 7 + 3) % len(papers)})
subjects = pd.DataFrame(np.eye(3)[papers % 3])
known, unknown = subjects.iloc[:12], subjects.iloc[12:]

batches = sg.mapper.FullBatchNodeGenerator(sg.StellarGraph(features, citations), method="gcn")
inputs, hidden = sg.layer.GCN(layer_sizes=[16, 16], generator=batches).in_out_tensors()
model = tf.keras.Model(inputs, tf.keras.layers.Dense(3, activation="softmax")(hidden))
model.compile("adam", loss="categorical_crossentropy", metrics=["accuracy"])
run = model.fit(batches.flow(known.index, known), epochs=5, verbose=0)
loss, _ = model.evaluate(batches.flow(unknown.index, unknown), verbose=0)
print("result", *run.history["loss"], loss)
