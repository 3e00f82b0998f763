"""From scores to verdicts. Vectors only: it knows no method, and writers are indices."""
