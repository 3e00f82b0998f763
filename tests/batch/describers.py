"""Stand-ins for a method. They live here so that a new interpreter can import them."""

import os
import signal
import time
from dataclasses import dataclass

import numpy as np


@dataclass
class Probe:
    """Describes a page by its height and the process that saw it."""

    seconds: float = 0
    dies_at: int | None = None
    hangs_at: int | None = None
    raises_at: int | None = None
    announces: bool = False

    def describe(self, page):
        height = page.shape[0]
        if height == self.dies_at:
            os.kill(os.getpid(), signal.SIGKILL)
        if height == self.hangs_at:
            os.kill(os.getpid(), signal.SIGSTOP)
        if height == self.raises_at:
            raise ZeroDivisionError("an odd page")
        if self.announces:
            os.write(1, b"%d\n" % os.getpid())
        time.sleep(self.seconds)
        return np.array([height, os.getpid()])


class BlasThreads:
    def describe(self, page):
        from threadpoolctl import threadpool_info

        return np.array([pool["num_threads"] for pool in threadpool_info()])
