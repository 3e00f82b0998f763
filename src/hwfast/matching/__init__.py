"""From embeddings to scores. Vectors only: it knows no method, and writers are indices."""
