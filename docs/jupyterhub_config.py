"""JupyterHub for a class, as described in classroom.md."""

import shlex
import sys

c = get_config()  # noqa: F821

# Only this machine can connect. Put an HTTPS proxy in front to let the room in.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Each learner has a Unix account, which keeps their files from the others.
c.PAMAuthenticator.allowed_groups = {"learners"}

python = shlex.quote(sys.executable)
start = f'{python} -m laev_lite copy && exec {python} -m jupyterhub.singleuser "$@"'
c.Spawner.cmd = ["sh", "-c", start, "sh"]
c.Spawner.default_url = "/lab/tree/laev-lite-course/notebooks/00_start_here.ipynb"

# A whole class signs in at once, and shares the cores.
c.Spawner.http_timeout = c.Spawner.start_timeout = 180
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
