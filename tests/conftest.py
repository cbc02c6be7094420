import os
from pathlib import Path

import pytest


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
