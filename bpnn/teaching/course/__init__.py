"""Lessons as data: their format, their words and their marking, and the course that ships."""
