import pytest


@pytest.fixture
def gov(api):
    return api("gov", signed=True)


@pytest.fixture
def lead(api):
    return api("lead-r", signed=True)
