"""What nbval does not check: the saved form of each lesson, and its folded solutions."""

import ast
import re
from pathlib import Path

import nbformat
import pytest
from matplotlib import pyplot

from laev_lite.lessons.exercise import Feedback

FOLDER = Path(__file__).parents[2] / "notebooks"
every_notebook = pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem
)


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def run(source, namespace):
    """Run a cell, and give the value of its last line."""
    *body, last = ast.parse(source).body
    is_value = isinstance(last, ast.Expr)
    exec(compile(ast.Module(body if is_value else [*body, last], []), "cell", "exec"), namespace)
    return (
        eval(compile(ast.Expression(last.value), "cell", "eval"), namespace) if is_value else None
    )


@every_notebook
def test_reads_without_a_kernel(path):
    assert path.stat().st_size < 1_000_000
    assert "vnd.jupyter.widget" not in path.read_text(encoding="utf-8")
    outputs = [output for cell in cells_of(path) for output in cell.get("outputs", [])]
    assert not [each for each in outputs if "traceback" in each or each.get("name") == "stderr"]
    pictures = [each.data for each in outputs if "image/png" in each.get("data", {})]
    assert pictures
    assert all(re.search(r' alt="[^"]{20,}"', each.get("text/html", "")) for each in pictures)


@every_notebook
def test_links_lead_somewhere(path):
    prose = "\n".join(cell.source for cell in cells_of(path) if cell.cell_type == "markdown")
    targets = re.findall(r"\]\(([^):#]+\.(?:ipynb|md))", prose)
    assert targets
    assert [target for target in targets if not (FOLDER / target).exists()] == []


@every_notebook
def test_each_exercise_starts_unanswered_and_its_solution_is_correct(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace, asked, solved = {}, [], []
    for cell in cells_of(path):
        if cell.cell_type == "code":
            if isinstance(result := run(cell.source, namespace), Feedback):
                asked.append(result.correct)
        elif "<details>" in cell.source:
            for solution in re.findall(r"```python\n(.*?)```", cell.source, flags=re.DOTALL):
                solved.append(run(solution, dict(namespace)).correct)
    pyplot.close("all")
    assert len(asked) >= 2
    assert asked == [None] * len(asked)
    assert solved == [True] * len(asked)
