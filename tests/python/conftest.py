import pytest

import scry_eval
from support import DEMO, SYNTHETIC


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test may reach the real Hub, or the cache of whoever runs it."""
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    for name in ("HF_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture(scope="session")
def demo():
    return scry_eval.load(DEMO)


@pytest.fixture(scope="session")
def synthetic():
    return scry_eval.load(SYNTHETIC / "data")
