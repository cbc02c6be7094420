"""Run a lesson in JupyterLab at laptop width, and save it as pictures in both themes.

python -m scripts.screenshot_lesson NOTEBOOK FOLDER
"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from scripts.live_jupyter import LAPTOP, lab_command, notebook_in_lab

SHEET_HEIGHT = 1500


def whole_notebook(page: Page) -> Image.Image:
    cells = page.locator(".jp-Notebook .jp-WindowedPanel-viewport")
    height = cells.evaluate("element => element.scrollHeight")
    page.set_viewport_size({"width": LAPTOP[0], "height": height + 400})
    page.wait_for_timeout(1500)
    return Image.open(io.BytesIO(cells.screenshot()))


def save_sheets(image: Image.Image, stem: Path) -> None:
    """Cut a tall picture into sheets of two columns."""
    for sheet_number, top in enumerate(range(0, image.height, 2 * SHEET_HEIGHT), 1):
        sheet = Image.new("RGB", (2 * image.width, SHEET_HEIGHT), "grey")
        for column in range(2):
            sheet.paste(image, (column * image.width, -top - column * SHEET_HEIGHT))
        sheet.save(path := stem.with_name(f"{stem.name}_{sheet_number}.png"))
        print(path)


if __name__ == "__main__":
    notebook, folder = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    with notebook_in_lab(notebook) as page:
        page.wait_for_timeout(3000)
        for theme in "Light", "Dark":
            lab_command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
            page.wait_for_timeout(3000)
            save_sheets(whole_notebook(page), folder / f"{notebook.stem[:2]}_{theme.lower()}")
