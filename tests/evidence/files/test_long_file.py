"""Wherever a long table is cut into pieces, its draws and its rows' numbers stay the same."""

import hashlib

import pytest

import laev_lite as ll
from laev_lite.evidence.files import long_file
from laev_lite.evidence.files.echo import Echo

ROWS = [f"{n}.5,-{n}.25" for n in range(400)]


@pytest.fixture(autouse=True, params=[40, 1_000, 1_000_000])
def piece_bytes(request, monkeypatch):
    monkeypatch.setattr(long_file, "_PIECE_BYTES", request.param)


@pytest.fixture(params=["pasted", "on disk"])
def table(request, tmp_path):
    def table(rows):
        text = "My draws\n\nAsh,Birch\n" + "\n".join(rows)
        (tmp_path / "draws.csv").write_bytes(text.encode())
        return text if request.param == "pasted" else tmp_path / "draws.csv"

    return table


@pytest.mark.parametrize("note", ['"Second run,\nrestarted"', "# restarted", "Deuxième"])
def test_every_draw_is_read_once_and_in_order(table, note):
    rows = [*ROWS[:100], "", note, *ROWS[100:]]
    ash, birch = ll.parse_draws(table(rows)).joint.draws.tolist()
    assert ash == [n + 0.5 for n in range(400)]
    assert birch == [-n - 0.25 for n in range(400)]


@pytest.mark.parametrize("row", range(60, 64))
@pytest.mark.parametrize(
    ("cells", "problem"), [("1.5,2.5,3.5", "there are 3 cells"), ("1.5,2*", "is not a number")]
)
def test_a_bad_row_is_named(table, row, cells, problem):
    with pytest.raises(ll.InputError, match=f"[Rr]ow {row + 4}[:,].*{problem}"):
        ll.parse_draws(table([*ROWS[:row], cells, *ROWS[row:]]))


def test_the_hash_is_that_of_the_whole_file(table, tmp_path):
    (digest,) = ll.parse_draws(table(ROWS)).reading.sha256.values()
    assert digest == hashlib.sha256((tmp_path / "draws.csv").read_bytes()).hexdigest()


def write_coda(folder, lines):
    (folder / "CODAindex.txt").write_text("d[2] 1 200\nd[3] 201 400\n", "utf-8")
    (folder / "CODAchain1.txt").write_text("\n".join(lines) + 60 * "\n", "utf-8")
    return folder


CHAIN = [f"{n % 200 + 1}  {n - 100}.5" for n in range(400)]


def test_a_coda_chain_is_read_once_and_in_order(tmp_path):
    draws = ll.parse_draws(write_coda(tmp_path, CHAIN)).joint.draws
    assert draws[1:].ravel().tolist() == [float(line.split()[1]) for line in CHAIN]


@pytest.mark.parametrize("row", range(60, 66))
def test_a_bad_line_of_a_coda_chain_is_named(tmp_path, row):
    with pytest.raises(ll.InputError, match=f"row {row + 1}: expected an iteration and a value"):
        ll.parse_draws(write_coda(tmp_path, [*CHAIN[:row], "1 2.5 3.5", *CHAIN[row + 1 :]]))


def test_a_file_that_a_sampler_is_still_writing_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(long_file, "_PIECE_BYTES", 40)
    (path := tmp_path / "draws.csv").write_text("\n".join(ROWS), "utf-8")
    file = long_file.open_long(path, 10**6, Echo())
    path.write_text("\n".join(2 * ROWS), "utf-8")
    with pytest.raises(ll.InputError, match="draws.csv is still being written"):
        file.text()


def test_a_file_that_is_gone_through_twice_is_listed_once(tmp_path):
    """Only a whole pass shows that this column is a remark, and does not name treatments."""
    path = tmp_path / "draws.csv"
    path.write_text("name,Ash,Birch\n" + "\n".join(f"main run,{row}" for row in ROWS), "utf-8")
    expected = {"draws.csv": hashlib.sha256(path.read_bytes()).hexdigest()}
    assert ll.parse_draws(path).reading.sha256 == expected
