import pytest

from apps.core import sentence_model
from apps.knowledge.meaning import line


@pytest.fixture
def model(db):
    try:
        sentence_model.files(may_download=True)
    except OSError:
        pytest.skip("The sentence model cannot be fetched here")


@pytest.fixture
def no_model(db, monkeypatch, tmp_path):
    """As on a machine that has never downloaded it, and cannot."""
    line.rest()
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    yield
    line.rest()
