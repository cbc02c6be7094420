"""Write a lesson as its learner sees it, for proof-reading. It needs no browser.

python -m scripts.read_lesson NOTEBOOK FOLDER

FOLDER gets lesson.txt, answers.txt (what the questions hide) and the pictures, numbered.
"""

import base64
import os
import re
import sys
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.formatters import DisplayFormatter

from laev_lite.core.text import as_plain
from laev_lite.course.contents import BRING_TO_LIFE, IMPORTS
from laev_lite.display.controls import Choice, Control, Slider
from laev_lite.display.explorer import Explorer
from laev_lite.display.questions import Question

_HOW_TO_ANSWER = {
    "number": "type a number",
    "choice": "choose one",
    "several": "tick all that apply",
    "written": "write a few sentences",
    "guess": "guess",
}


def prose(markdown: str) -> str:
    opened = re.sub(r"<details>\s*<summary>(.*?)</summary>", r"[FOLD, closed: \1]", markdown)
    return opened.replace("</details>", "[END OF FOLD]")


def hidden_by(question: Question) -> str:
    data = question.as_data(str)
    parts = "answer", "tolerance", "hint", "working", "reveal", "model_answer"
    lines = [f"{part}: {data[part]}" for part in parts if data.get(part, "") != ""]
    lines += [f"if {value:g}: {reply}" for value, reply in data.get("mistakes", [])]
    lines += [f"if '{o['value']}': {o['reply']}" for o in data.get("options", []) if o["reply"]]
    lines += [f"checklist: {point}" for point in data.get("checklist", [])]
    return "\n  ".join([f"[Question {question.key}] {question.prompt}", *lines])


def described(control: Control) -> str:
    kind = "switch"
    if isinstance(control, Slider):
        kind = f"slider from {control.min:g} to {control.max:g} in steps of {control.step:g}"
    elif isinstance(control, Choice):
        kind = f"choice of {list(control.labels)}"
    return f"  {control.description}: {kind}, at {control.value}"


class Reading:
    """The text, the answers and the pictures of a lesson, gathered in order."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.answers: list[str] = []
        self.pictures: dict[str, bytes] = {}

    def add(self, shown: object) -> None:
        if isinstance(shown, Question):
            data = shown.as_data(str)
            how = f"{_HOW_TO_ANSWER[data['kind']]} {data.get('unit', '')}".strip()
            self.text.append(f"{shown!r}\n  ({how})")
            self.answers.append(hidden_by(shown))
        elif isinstance(shown, Explorer):
            self._add_explorer(shown)
        elif shown is not None:
            bundle, _ = DisplayFormatter().format(shown)
            self.text.append(self._picture(bundle) + bundle["text/plain"])

    def _picture(self, bundle: dict[str, Any]) -> str:
        if "image/png" not in bundle:
            return ""
        name = f"{len(self.pictures) + 1:02}.png"
        self.pictures[name] = base64.b64decode(bundle["image/png"])
        return f"[{name}] "

    def _add_explorer(self, explorer: Explorer) -> None:
        controls = [described(each) for each in explorer.controls.values()]
        buttons = "  Buttons: " + " | ".join(explorer.presets)
        self.text.append("\n".join(["[EXPLORER]", *controls, buttons]))
        self.add(explorer.picture)
        for label, values in explorer.presets.items():
            if values:
                picture = explorer.press(label).picture
                name = self._picture(picture._repr_mimebundle_())
                self.text.append(f"[After '{label}': {values}] {name}\n{as_plain(picture.readout)}")
        self.text.append("[END OF EXPLORER]")


def read(notebook: Path) -> Reading:
    reading = Reading()
    names: dict[str, Any] = {}
    for cell in nbformat.read(notebook, as_version=4).cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown":
            if BRING_TO_LIFE not in tags:
                reading.text.append(prose(cell.source))
        elif IMPORTS in tags or not names:
            exec(cell.source, names)
        else:
            reading.add(eval(cell.source, names))
    return reading


if __name__ == "__main__":
    os.environ["MPLBACKEND"] = "agg"
    notebook, folder = map(Path, sys.argv[1:])
    reading = read(notebook)
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in folder.glob("[0-9][0-9].png"):
        earlier.unlink()
    for name, png in reading.pictures.items():
        (folder / name).write_bytes(png)
    for name, parts in ("lesson.txt", reading.text), ("answers.txt", reading.answers):
        (folder / name).write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    print(f"{folder}: lesson.txt, answers.txt and {len(reading.pictures)} pictures")
