"""Handwritten-looking pages for the demo and for tests. No accuracy claim rests on them."""

from hwfast.synthetic.pages import SyntheticPage, draw_page, write_collection, write_page

__all__ = ["SyntheticPage", "draw_page", "write_collection", "write_page"]
