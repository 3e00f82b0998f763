"""Reruns the three papers' experiments on a labelled folder: python -m benchmarks.papers --help"""
