import numpy as np
from reclearn.data.feature_column import sparseFeature
from reclearn.models.matching import SASRec
from reclearn.models.ranking import DeepFM

# Its own scripts need the Criteo and MovieLens data.
ids = np.arange(8, dtype="int32")
ranking = DeepFM([sparseFeature("C1", 8), sparseFeature("C2", 3)], hidden_units=(4,))
ranking.summary()
ranking.compile(loss="binary_crossentropy", optimizer="adam", metrics=["AUC"])
clicks = {"C1": ids, "C2": ids % 3}
run = ranking.fit(clicks, ids % 2, epochs=2, validation_split=0.25, verbose=0)
print("\nresult", *run.history["loss"], *run.history["val_loss"])

matching = SASRec(9, 4, seq_len=3, ffn_hidden_unit=4)
matching.compile(optimizer="adam")
rows = np.arange(24, dtype="int32").reshape(8, 3) % 9
visits = {"click_seq": rows, "pos_item": ids + 1, "neg_item": rows[::-1, :2]}
run = matching.fit(x=visits, epochs=2, verbose=0)
print("\nresult", *run.history["loss"], *matching.predict(visits, verbose=0)[0])
