"""A file of enrolled pages, and the questions that it answers."""
