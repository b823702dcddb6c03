from itertools import count

import pytest

import tinylm
from tests.tinylm.checkpoints.samples import FAMILIES, files_for, write


@pytest.fixture
def loaded(tmp_path):
    """Write files to a new folder, and load it."""
    numbers = count()
    return lambda files, **options: tinylm.load(write(tmp_path / str(next(numbers)), files), **options)


@pytest.fixture(params=FAMILIES)
def config(request):
    return FAMILIES[request.param]


@pytest.fixture
def model(config, loaded):
    return loaded(files_for(config))
