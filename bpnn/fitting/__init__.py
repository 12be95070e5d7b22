"""What a long run needs around the training loop: examples, a recipe, batches, scores and a history."""
