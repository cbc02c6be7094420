import re
from html import unescape
from pathlib import Path

import pytest

import laev_lite as ll
from laev_lite.course.book import frames
from laev_lite.course.book.prose import prose
from laev_lite.course.command import main
from laev_lite.course.contents import listed
from laev_lite.display.controls import slider

LESSONS = sorted(name.stem for name in listed() if name.match("notebooks/*.ipynb"))


@pytest.fixture(scope="module")
def pages(site):
    return {path: path.read_text(encoding="utf-8") for path in site.rglob("*.html")}


@pytest.fixture(scope="module")
def lessons(pages):
    return {path.stem: html for path, html in pages.items() if path.parent.name == "notebooks"}


def test_the_site_has_every_lesson_with_pictures_and_set_formulas(lessons):
    assert sorted(lessons) == LESSONS
    assert all('<img src="data:image/png' in html for html in lessons.values())
    assert "<math" in lessons["04_loss_adjusted_expected_value"]
    unset = {name: re.findall(r"\$\$|\\(?![nu])[a-z]{2,}", html) for name, html in lessons.items()}
    assert {name: found for name, found in unset.items() if found} == {}


def test_lessons_show_no_code_and_say_nothing_of_running_it(lessons):
    for name, html in lessons.items():
        in_sight = re.sub(r"(?s)<details>.*?</details>", "", html)
        assert not re.findall(r"Run All|NBVAL|to life|laev_lite\.lessons|<pre", in_sight), name


def test_the_site_loads_nothing_from_elsewhere_and_has_no_broken_link(pages):
    broken = []
    for path, html in pages.items():
        assert not re.search(r'(src|<link[^>]*href)="(https?:)?//', html)
        # Links within a question are in its data, and are escaped there.
        links = re.findall(r'(?:href|src)=\\?"([^":#\\]*)(?:#([^"\\]*))?\\?"', unescape(html))
        for target, anchor in links:
            linked = (path.parent / target).resolve() if target else path
            if not linked.exists() or (anchor and f'id="{anchor}"' not in pages[linked]):
                broken.append((path.name, target, anchor))
    assert broken == []


def test_the_api_page_has_every_public_name_with_its_arguments(site, pages):
    html = pages[site / "docs/api.html"]
    assert [name for name in ll.__all__ if f'id="ll.{name}' not in html] == []
    entry = re.search(r'(?s)id="ll.recommend".*?</section>', html)[0]
    for part in "(effects, mcid", "<li><code>mcid</code> (", "Returns", "&gt;&gt;&gt;":
        assert part in entry
    assert 'id="ll.Effects.from_draws"' in html and 'id="ll.economics.evpi"' in html


def test_a_slider_of_many_steps_is_recorded_at_even_strides_with_its_presets(monkeypatch):
    monkeypatch.setattr(frames, "MOST_STEPS", 5)
    explorer = ll.Explorer(
        lambda figure: figure.add_subplot(),
        lambda _, x, y: [f"{x:g} {y:g}"],
        {"x": slider("X", 0.2, 0, 1, 0.1), "y": slider("Y", 1, 0, 9, 1)},
        alt="Nothing",
        presets={"Between": {"x": 0.55}, "Other": {"y": 2}},
        size=(1, 1),
    )
    recorded = frames.Recording().explorer(explorer)
    first, second = ([frame["values"]["x"] for frame in each] for each in recorded["sweeps"])
    assert second == [0, 0.2, 0.4, 0.6, 0.8, 1] and first == [*second, 0.55]
    assert recorded["panel"]["controls"]["x"]["step"] == 0.2
    assert recorded["presets"] == {"Between": (0, 6), "Other": (1, 1), "Reset": (0, 1)}


def test_the_form_is_not_taken_for_an_explorer(book, lessons):
    (lesson,) = [each for each in book.lessons if each.number == "10"]
    assert len(frames.Recording()(lesson)) == len(lesson.widgets) - 1
    assert "The form needs Python" in lessons[lesson.name]


def test_quotation_marks_curl_but_not_in_code():
    typed = """She said "it's **so**" of `f("x")`, and "**no**"."""
    curled = 'She said “it’s so” of f("x"), and “no”.'
    assert prose(typed).striptags() == curled


def test_the_site_is_not_built_over_other_files(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit):
        main(["html", str(tmp_path)])
    assert "already holds other files" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_rebuild_loses_none_of_a_tutors_own_files(tmp_path, monkeypatch, capsys):
    # One lesson is enough, and takes far less time than all.
    names = [Path(name) for name in ("notebooks/00_start_here.ipynb", "docs/glossary.md")]
    names.append(Path("docs/tutors_pack.md"))
    monkeypatch.setattr("laev_lite.course.book.pages.listed", lambda: names)
    main(["html", str(site := tmp_path / "site")])
    assert list(tmp_path.iterdir()) == [site]
    strays, apart = ["docs/notes.txt", "kit/ours/slides.pptx"], ["CNAME", "ours/timetable.pdf"]
    for name in *strays, *apart, "book/frames/of_an_earlier_edition.webp", "index.html":
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("mine")
    main(["html", str(site)])

    def mine_in(folder):
        files = (path for path in folder.rglob("*") if path.is_file())
        mine = (path for path in files if path.read_bytes() == b"mine")
        return sorted(path.relative_to(folder).as_posix() for path in mine)

    (aside,) = set(tmp_path.iterdir()) - {site}
    assert (mine_in(aside), mine_in(site)) == (strays, apart)
    assert aside.name in capsys.readouterr().out
