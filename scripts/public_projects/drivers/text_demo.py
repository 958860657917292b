from textgenrnn import textgenrnn

texts = ["Never gonna give you up", "Never gonna let you down"]
writer = textgenrnn()
writer.generate(max_gen_length=5)
writer.train_on_texts(texts, num_epochs=2, batch_size=16, max_gen_length=3)
print("\nresult", *writer.encode_text_vectors(texts, pca_dims=None)[0, ::40])
