"""The Perceptron page."""
