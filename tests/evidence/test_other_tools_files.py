"""Other tools' own example files, against pandas' reading of them."""

import numpy as np
import pandas as pd
import pytest

import laev_lite as ll

NAMES = ["No contact", "Self-help", "Individual counselling", "Group counselling"]
OPTIONS = {"reference": "No contact", "higher_is_better": True, "measure": "OR"}


@pytest.fixture
def formats(shared):
    return shared / "formats"


@pytest.mark.parametrize(
    ("file", "treatments"),
    [
        ("winbugs_smoking_END.txt", NAMES),
        ("gemtc_data_ab.csv", dict(zip("ABCD", NAMES, strict=True))),
        ("excel_extraction.xlsx", "Codes"),
        ("netmeta_pairwise.csv", None),
    ],
)
def test_the_smoking_network_is_the_same_in_every_layout(formats, file, treatments):
    fit = ll.frequentist_nma(ll.read_trials(formats / file, treatments=treatments), "OR")
    table = pd.read_csv(formats / "gemtc_data_ab.csv").set_axis(["study", "t", "r", "n"], axis=1)
    plain = ll.read_trials(table.assign(t=table["t"].map(dict(zip("ABCD", NAMES, strict=True)))))
    expected = ll.frequentist_nma(plain, "OR").relative("No contact")
    pd.testing.assert_frame_equal(fit.relative("No contact"), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("file", "trials", "totals"),
    [
        ("cinema_binary_long.csv", 22, {"events": "^r$", "n": "^n$"}),
        ("metainsight_binary_long.csv", 12, {"events": "^R$", "n": "^N$"}),
        ("metainsight_binary_wide.csv", 12, {"events": r"^R\.", "n": r"^N\."}),
        ("metainsight_continuous_wide.csv", 12, {"mean": "^Mean", "sd": "^SD", "n": r"^N\."}),
        ("winbugs_binomial_blocker.txt", 22, {"events": r"^r\[", "n": r"^n\["}),
        ("winbugs_cloglog_diabetes.txt", 22, {"events": r"^r\[", "n": r"^n\["}),
        ("winbugs_normal_parkinsons.txt", 7, {"mean": r"^y\[", "se": r"^se\["}),
        ("winbugs_poisson_repeated_arm.txt", 10, {"events": r"^r\[", "exposure": r"^E\["}),
    ],
)
def test_every_figure_is_read_in_order(formats, file, trials, totals):
    read = ll.read_trials(formats / file)
    table = pd.read_csv(formats / file, sep="\t" if "bugs" in file else ",")
    assert len(read.studies) == trials
    assert len(read.notes) == ("repeated_arm" in file)
    for name, pattern in totals.items():
        figures = table.filter(regex=pattern).to_numpy(dtype=float).ravel()
        assert read.column(name).tolist() == pytest.approx(figures[~np.isnan(figures)])


def test_cinemas_comparisons_are_the_arms_of_its_long_file(formats):
    wide, long = (
        ll.read_trials(formats / f"cinema_binary_{name}.csv") for name in ("wide_semicolon", "long")
    )
    assert len(wide.studies) == 22
    assert sorted(wide.arms[["events", "n"]].to_numpy().tolist()) == sorted(
        long.arms[["events", "n"]].to_numpy().tolist()
    )


def test_parkinsons_contrasts_agree_with_its_arms(formats):
    contrasts, arms = (
        ll.frequentist_nma(ll.read_trials(formats / f"winbugs_{name}.txt"), "MD", False).relative(
            "1"
        )
        for name in ("contrast_with_V", "normal_parkinsons")
    )
    pd.testing.assert_frame_equal(contrasts, arms, atol=0.005)


def test_gemtcs_baseline_row_gives_an_se(formats):
    arms = ll.read_trials(formats / "gemtc_data_re.csv").arms.query("study == 's2'")
    assert arms["mean"].tolist() == [0, -0.5, -0.9]
    assert (arms["se"] ** 2).tolist() == pytest.approx([0.0225, 0.04, 0.0675])


def test_the_european_file_is_refused_for_its_one_gap(formats):
    with pytest.raises(ll.InputError, match="Row 4, column 'SD': 'NR'"):
        ll.read_trials(formats / "excel_european.csv")
    kept = ll.read_trials(formats / "excel_european.csv", drop_incomplete=True)
    assert kept.column("mean").tolist() == [2.2, 1.9]


def test_the_extraction_sheet_gives_the_published_fit(formats):
    trials = ll.read_trials(formats / "extraction_sheet_46_columns.csv", {"treatment": "drug_name"})
    fit = ll.frequentist_nma(trials, "OR", tau_method="DL")
    assert (fit.tau, fit.q, fit.df) == pytest.approx((0.17864, 214.307, 165), rel=1e-4)


@pytest.mark.parametrize(
    ("folder", "chain", "first", "length"),
    [
        ("coda_jags", "CODAchain{}.txt", 1000, 1000),
        ("coda_openbugs", "CODAchain{}.txt", 0, 100),
        ("coda_winbugs", "coda{}.txt", 0, 100),
    ],
)
def test_coda_runs(formats, folder, chain, first, length):
    effects = ll.read_draws(formats / folder, "d", NAMES, **OPTIONS)
    values = [np.loadtxt(formats / folder / chain.format(n))[first:, 1] for n in (1, 2)]
    expected = np.hstack([chain[: 3 * length].reshape(3, -1) for chain in values])
    assert effects.treatments == tuple(NAMES)
    np.testing.assert_allclose(effects.model.draws[1:], expected)


def test_absolute_risks_give_back_the_log_odds_ratios(formats):
    risks, odds = (ll.read_draws(formats / "coda_jags", node, NAMES, **OPTIONS) for node in "Td")
    pd.testing.assert_frame_equal(risks.relative(), odds.relative(), atol=1e-4)


def test_cmdstans_first_node_is_the_second_treatment(formats):
    effects = ll.read_draws(formats / "cmdstan_chain1.csv", treatments=NAMES, **OPTIONS)
    expected = pd.read_csv(formats / "cmdstan_chain1.csv", comment="#")[["d.1", "d.2", "d.3"]]
    assert effects.relative()["mean"].tolist() == pytest.approx([0, *expected.mean()])


def test_a_published_posterior_with_its_covariance(shared):
    means, cov = (shared / f"reference/nice/social_anxiety_posterior{x}.csv" for x in ("", "_cov"))
    read = ll.read_estimates(means, cov, reference="Waitlist", higher_is_better=False).relative()
    expected = pd.read_csv(means, index_col=0)[["mean", "sd"]]
    np.testing.assert_allclose(read.loc[expected.index, ["mean", "sd"]], expected, rtol=1e-4)
