"""Each lesson from a cold kernel to its last cell: seconds, and the kernel's peak memory.

python -m benchmarks.notebooks    (Linux)
"""

import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

PEAK_KILOBYTES = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"

if __name__ == "__main__":
    print("| Lesson | Seconds | Peak memory (MB) |\n|---|---|---|")
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK_KILOBYTES))
        started = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        seconds = time.perf_counter() - started
        megabytes = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
        print(f"| {path.stem} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
