"""One step neuron in the plane, its learning rule, and the hidden layer that XOR needs."""
