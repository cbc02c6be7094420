import laev_lite as ll


def test_line_numbers_may_have_exponents_as_r_writes_them():
    index = ll.Upload("CODAindex.txt", b"d[2] 1 1e+02\nd[3] 1.01E+02 2e+02\n")
    lines = (f"{n} {centre + (-1) ** n / 10}\n" for centre in (0.5, -2) for n in range(1, 101))
    chain = ll.Upload("CODAchain1.txt", "".join(lines).encode())
    effects = ll.read_draws([index, chain], reference="1", higher_is_better=True)
    assert effects.relative()["mean"].round(9).tolist() == [0, 0.5, -2]
