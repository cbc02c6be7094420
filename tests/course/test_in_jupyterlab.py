"""A lesson in a real JupyterLab, as a learner meets it. The tests share a server and a browser."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from laev_lite.display import browser
from scripts.live_jupyter import CHROMIUM, browser_page, lab, lab_command, open_notebook
from scripts.refresh_notebooks import refresh

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
expect.set_options(timeout=60_000)
HERE = Path(__file__).parent
LESSON = "notebooks/99_made_up.ipynb"
SHOWN = "explorer()", "number", "one", "several", "written", "guess"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, source in (
        ("docs", HERE.parents[1] / "docs/glossary.md"),
        ("notebooks", HERE / "made_up_lesson.py"),
    ):
        (folder / name).mkdir()
        shutil.copy(source, folder / name)
    cells = [
        nbformat.v4.new_markdown_cell("# 99 · Made up\n\n[MCID](../docs/glossary.md#mcid)"),
        nbformat.v4.new_code_cell("import made_up_lesson as lesson"),
        *(nbformat.v4.new_code_cell(f"lesson.{name}") for name in SHOWN),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / LESSON)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(HERE.parents[1]))
        refresh(folder / LESSON)
    return folder


@pytest.fixture(scope="module")
def page(course):
    with (course / "log.txt").open("w") as log, lab(course, log) as address, browser_page() as page:
        page.set_default_timeout(60_000)
        open_notebook(page, *address, LESSON)
        yield page


@pytest.fixture
def explorer(page):
    if not page.locator("[data-laev=alive]").count():
        page.get_by_role("button", name="Bring this lesson to life").click()
        page.wait_for_selector("[data-laev=alive]")
    explorer = page.locator(".laev-explorer")
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer).to_contain_text("SD 2, price 3000,")
    return explorer


def question(page, name):
    return page.locator(f"[data-key='99.{name}']")


def type_in(box, text):
    box.click()
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)
    box.press("Enter")


def cell_count(page):
    return page.evaluate("jupyterapp.shell.currentWidget.model.cells.length")


def test_it_opens_with_pictures_and_no_code_or_pop_up(page):
    expect(page.locator(".laev-still img")).to_be_visible()
    assert not re.search(r"import|lesson\.\w", page.inner_text(".jp-Notebook"))
    assert not page.locator(".Toastify__toast, .jp-Dialog").count()


def test_a_number_is_answered_by_keyboard_before_anything_has_run(page):
    asked, cells = question(page, "number"), cell_count(page)
    for typed, reply in [
        ("a bad dd x", "Please give one number"),
        ("80%", "Not yet.That is the chance of no loss."),
        ("0,2", "Correct.One fifth of 1."),
    ]:
        expect(asked).not_to_contain_text("One fifth")
        type_in(asked.get_by_role("textbox"), typed)
        expect(asked).to_contain_text(reply)
    assert cell_count(page) == cells


def test_options_are_chosen_by_keyboard(page):
    question(page, "one").get_by_label("Three").focus()
    for key in "ArrowDown", "Tab", "Enter":
        page.keyboard.press(key)
    expect(question(page, "one")).to_contain_text("Correct.It halves.")

    several = question(page, "several")
    several.get_by_label("Two").focus()
    for key in "Space", "Tab", "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(several).to_contain_text("Not yet.Five has no factors.")
    several.get_by_role("button", name="Show the working").click()
    expect(several.get_by_role("status")).to_contain_text(re.compile(r"The answer\s*Two\s*Five"))


@pytest.mark.parametrize(
    ("name", "given", "hidden"),
    [("written", "I would add nothing", "Wait for the trial."), ("guess", "50", "About 70 do.")],
)
def test_an_answer_is_hidden_until_one_is_given(page, name, given, hidden):
    asked = question(page, name)
    asked.locator("[type=submit]").click()
    expect(asked).to_contain_text("Please")
    expect(asked).not_to_contain_text(hidden)
    asked.get_by_role("textbox").press_sequentially(given)
    asked.locator("[type=submit]").press("Enter")
    expect(asked).to_contain_text(hidden)


def test_a_click_on_a_still_picture_wakes_the_lesson_and_keeps_the_readers_place(page):
    still = page.locator(".laev-still img")
    still.scroll_into_view_if_needed()
    top = page.locator(".jp-Cell").nth(3).bounding_box()["y"]
    still.click()
    page.wait_for_selector("[data-laev=alive] .laev-explorer")
    assert page.locator(".jp-Cell").nth(3).bounding_box()["y"] == pytest.approx(top, abs=40)


def test_any_cell_can_be_run_first(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.wait_for_selector("[data-laev=asleep]")
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 3")
    lab_command(page, "notebook:run-cell")
    page.locator(".laev-explorer").get_by_role("button", name="Dear").click()
    expect(page.locator(".laev-explorer")).to_contain_text("price 19000")


def test_one_key_brings_it_to_life_and_leaves_the_reader_at_the_top(page):
    page.get_by_role("heading", name="99 · Made up").scroll_into_view_if_needed()
    page.get_by_role("button", name="Bring this lesson to life").press("Enter")
    page.wait_for_selector("[data-laev=alive] .laev-explorer")
    expect(page.get_by_role("heading", name="99 · Made up")).to_be_in_viewport()


def test_every_kind_of_control_changes_the_picture(explorer):
    before = explorer.get_by_alt_text("A line").screenshot()
    explorer.get_by_role("button", name="Dear").click()
    for _ in range(5):
        explorer.get_by_role("slider", name="SD").press("ArrowRight")
    explorer.get_by_label("Shape").select_option("Square")
    explorer.get_by_label("Filled").press("Space")
    expect(explorer).to_contain_text("SD 2.5, price 19000, shape s, filled True.")
    assert explorer.get_by_alt_text("A line").screenshot() != before


# Steps a slider, and gives the readout before the kernel can have replied.
STEP_AT_ONCE = """(slider, steps) => {
    slider.stepUp(steps);
    slider.dispatchEvent(new Event('input'));
    return slider.closest('.laev-explorer').querySelector('.laev-readout').textContent;
}"""


def test_near_positions_are_drawn_ahead_and_far_ones_follow(page, explorer):
    slider = explorer.get_by_role("slider", name="SD")
    # A busy machine may need longer. Each try has a new price, so that no move has drawn it yet.
    for price in range(101, 111):
        explorer.get_by_role("button", name="Reset").click()
        type_in(explorer.get_by_label("Price, as a number"), str(price))
        expect(explorer).to_contain_text(f"SD 2, price {price},")
        slider.hover()
        page.wait_for_timeout(500 * (price - 100))
        if (shown := slider.evaluate(STEP_AT_ONCE, 3)).startswith("SD 2.3,"):
            break
    assert shown == f"SD 2.3, price {price}, shape o, filled False."
    assert slider.evaluate(STEP_AT_ONCE, 22) == shown
    expect(explorer).to_contain_text(f"SD 4.5, price {price},")


def test_a_move_that_showed_at_once_still_reaches_the_kernel(page, explorer):
    explorer.get_by_role("button", name="Reset").click()
    slider = explorer.get_by_role("slider", name="SD")
    slider.hover()
    page.wait_for_timeout(600)
    slider.press("ArrowLeft")
    # Only the kernel can draw this, and it does so from its own values.
    type_in(explorer.get_by_label("Price, as a number"), "12345")
    expect(explorer).to_contain_text("SD 1.9, price 12345,")


def test_numbers_beside_a_slider_are_read_as_people_type_them(explorer):
    for label, typed, shown in [
        ("SD", "1,6", "SD 1.6,"),
        ("SD", "3.62", "SD 3.62,"),
        ("SD", "1,645", "SD 1.645,"),
        ("Price", "4,750", "price 4750,"),
        ("Price", "£12,500", "price 12500,"),
        ("Price", "25,000", "Price: please type a number from 0 to 20,000."),
        ("SD", "wide", "SD: please type a number from 0.1 to 5.0."),
    ]:
        type_in(explorer.get_by_label(f"{label}, as a number"), typed)
        expect(explorer).to_contain_text(shown)
    expect(explorer).to_contain_text("SD 1.645, price 12500,")


def test_it_fits_a_phone(page, explorer):
    laptop = page.viewport_size
    lab_command(page, "application:toggle-left-area")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        """[...document.querySelectorAll('.jp-OutputArea :is(input, img, button)')]
            .every(each => each.getBoundingClientRect().right <= 390)"""
    )
    assert explorer.get_by_role("slider", name="SD").bounding_box()["width"] > 50
    page.set_viewport_size(laptop)


def test_a_slider_with_no_kernel_says_so_and_can_be_woken_again(page, explorer):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    explorer.get_by_role("slider", name="SD").press("End")
    expect(explorer).to_contain_text("Nothing is running")
    page.get_by_role("button", name="Bring this lesson to life").click()
    page.wait_for_selector("[data-laev=alive]")
    explorer.get_by_role("slider", name="SD").press("End")
    expect(explorer).to_contain_text("SD 5,")


@pytest.mark.parametrize("section", ["MCID", "Expected loss"])
def test_a_link_lands_on_its_section_of_the_glossary(page, section):
    page.locator(".jp-Notebook").get_by_role("link", name=section).click()
    heading = page.locator(".jp-MarkdownViewer h3", has_text=re.compile(f"^{section}¶?$"))
    expect(heading).to_be_in_viewport()
    lab_command(page, "docmanager:open", path=LESSON)


def test_pictures_and_answers_outlast_the_kernel_the_browser_and_the_server(page, explorer, course):
    type_in(question(page, "number").get_by_role("textbox"), "1/5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    assert "losing 1?\nMy answer (correct): 1/5" in download.value.path().read_text("utf-8")
    lab_command(page, "docmanager:save")
    saved = (course / LESSON).read_text("utf-8")
    assert "widget-view" in saved and "1/5" not in saved
    assert json.loads((course / "my_answers.json").read_text("utf-8"))["version"] == 1

    with lab(course) as address, page.context.browser.new_context() as fresh:
        reopened = fresh.new_page()
        open_notebook(reopened, *address, LESSON)
        expect(reopened.locator(".laev-still img")).to_be_visible()
        expect(question(reopened, "number").get_by_role("textbox")).to_have_value("1/5")
        expect(question(reopened, "number")).to_contain_text("Correct.")
        assert "Error" not in reopened.inner_text(".jp-Notebook")


def test_questions_work_in_a_page_opened_from_a_file(page, course):
    saved = nbformat.read(course / LESSON, as_version=4).cells[4].outputs[0].data["text/html"]
    scripts = browser.source(*browser.QUESTION_SCRIPTS)
    start = "const answers = new laev.Answers(); laev.showQuestions(answers);"
    # In a file of its own, as the book's scripts are: theme.js says why.
    (course / "page.js").write_text(scripts + start, "utf-8")
    file = course / "page.html"
    file.write_text(f"<meta charset=utf-8>{saved}<script src=page.js></script>", "utf-8")
    with page.context.browser.new_context() as fresh:
        offline = fresh.new_page()
        offline.goto(file.as_uri())
        type_in(offline.get_by_role("textbox"), "20%")
        assert offline.evaluate("answers.progress(['99.number', '99.one'])") == 1
        offline.reload()
        expect(question(offline, "number")).to_contain_text("Correct.")

        # Answers saved by a later version are not written over.
        later = '{"format": "laev_lite answers", "version": 2}'
        offline.evaluate("text => laev.browserStore.write(text)", later)
        type_in(offline.get_by_role("textbox"), "0.8")
        expect(offline.get_by_role("alert")).to_contain_text("not being kept")
        assert offline.evaluate("laev.browserStore.read()") == later


def test_the_terminal_shows_no_warning(page, course):
    log = (course / "log.txt").read_text("utf-8")
    warnings = [line for line in log.splitlines() if re.search(r"^\[[WE] |(?i:warning)", line)]
    # Only the course's own lessons are trusted from the start.
    assert [line for line in warnings if f"{LESSON} is not trusted" not in line] == []
