"""What users type and store: checked values, numbers, links, archives, and migrations between versions."""
