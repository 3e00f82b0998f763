"""Fits the model of evidence, and judges the verdicts that it gives."""
