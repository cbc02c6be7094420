"""Time and memory, measured in one way for every benchmark."""

import time
import tracemalloc


def seconds(job, repeats=3):
    """CPU seconds: the best of several runs."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return min(times)


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
