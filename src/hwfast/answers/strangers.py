"""Whether the best candidate stands far enough above the rest to be named."""

DEFAULT_FALSE_ACCEPT_RATE = 0.02
FEWEST_WRITERS = 10
