"""Whether what a project does with the objects of Keras is shown to work on Keras 3."""
