"""Every learner signs in to the hub of docs/classroom.md and runs a different lesson, all at once.

sudo python -m benchmarks.classroom passwords.txt    (needs psutil; a line is name:password)
"""

import json
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import psutil
import requests
import websocket

HUB = "http://127.0.0.1:8000"
LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))[1:]


def signed_in(name, password):
    session = requests.Session()
    session.get(f"{HUB}/hub/login")
    form = {"username": name, "password": password, "_xsrf": session.cookies["_xsrf"]}
    session.post(f"{HUB}/hub/login", data=form).raise_for_status()
    for _ in range(180):
        reply = session.get(f"{HUB}/user/{name}/lab")
        if reply.ok and reply.url.startswith(f"{HUB}/user/"):
            session.headers["X-XSRFToken"] = session.cookies.get("_xsrf", path=f"/user/{name}/")
            return session
        time.sleep(1)
    raise TimeoutError(f"The server of {name} did not start.")


def run_cell(socket, code):
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    content = {"code": code, "silent": False}
    message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
    socket.send(json.dumps(message | {"channel": "shell"}))
    while True:
        frame = socket.recv()
        if isinstance(frame, str) and (reply := json.loads(frame))["msg_type"] == "execute_reply":
            assert reply["content"]["status"] == "ok", reply["content"]
            return


def take_lesson(account, lesson):
    name, password = account.split(":", 1)
    session, api = signed_in(name, password), f"{HUB}/user/{name}/api"
    started = time.perf_counter()
    notebook = session.get(f"{api}/contents/laev-lite-course/notebooks/{lesson.name}").json()
    kernel = session.post(f"{api}/kernels").json()["id"]
    address = f"{api}/kernels/{kernel}/channels"
    cookie = session.prepare_request(requests.Request("GET", address)).headers["Cookie"]
    socket = websocket.create_connection(address.replace("http", "ws", 1), cookie=cookie)
    for cell in notebook["content"]["cells"]:
        if cell["cell_type"] == "code":
            run_cell(socket, cell["source"])
    socket.close()
    return name, lesson.stem, time.perf_counter() - started


def megabytes(name):
    """Resident memory of a learner's server and kernel. Shared libraries are counted in full."""
    theirs = (each for each in psutil.process_iter(["username"]) if each.info["username"] == name)
    return sum(process.memory_info().rss for process in theirs) / 1e6


if __name__ == "__main__":
    accounts = Path(sys.argv[1]).read_text(encoding="utf-8").split()
    with ThreadPoolExecutor(len(accounts)) as pool:
        results = list(pool.map(take_lesson, accounts, cycle(LESSONS)))
    print("| Lesson | Seconds | Server and kernel (MB) |\n|---|---|---|")
    for name, lesson, seconds in results:
        print(f"| {lesson} | {seconds:.0f} | {megabytes(name):.0f} |")
