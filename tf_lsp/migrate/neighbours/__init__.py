"""What changed in the packages that TensorFlow projects use beside it."""
