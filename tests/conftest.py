import os
from pathlib import Path

import pytest

import laev_lite as ll


@pytest.fixture(scope="session")
def shared():
    """The folder of other groups' files, which are read in place and never committed."""
    folder = os.environ.get("LAEV_REFERENCE_DATA")
    if not folder:
        pytest.skip("LAEV_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def peers():
    """Stored results of netmeta, metafor and JAGS."""
    return Path(__file__).parent / "peers"


@pytest.fixture(scope="session")
def independent():
    """Make made-up effects from name=(mean, sd), against a certain reference 'Ref' at 0."""

    def make(higher_is_better=True, options=None, **treatments):
        mean, sd = ({"Ref": 0} | {name: its[i] for name, its in treatments.items()} for i in (0, 1))
        return ll.Effects.independent(
            mean, sd, reference="Ref", higher_is_better=higher_is_better, **(options or {})
        )

    return make
