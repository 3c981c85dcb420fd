"""For pytest only."""
import itertools

import pytest

attempts = itertools.count()


@pytest.fixture
def catalogue():
    yield ["Emma", "Ulysses"]
    raise OSError("the catalogue is still locked")


@pytest.mark.parametrize("query", ["Emma", "a - b", "x::y", "[sic]", "PASSED"])
def test_query(query):
    print("searching for", query)
    assert " " not in query


def test_catalogue(catalogue):
    assert "Emma" in catalogue


@pytest.mark.flaky(reruns=2)
def test_remote_index():
    if next(attempts) == 0:
        raise TimeoutError("the index is slow")


@pytest.mark.xfail(reason="accents are dropped")
def test_accents():
    assert "Brontë".isascii()


@pytest.mark.skip(reason="the full-text index takes an hour to build, and is only made for releases")
def test_full_text():
    pass
