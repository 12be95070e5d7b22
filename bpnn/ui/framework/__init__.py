"""What every page is built from: its state, widgets, components, Share and navigation."""
