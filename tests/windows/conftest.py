from collections.abc import Iterator

import pytest
from wine import User, Wine, started


@pytest.fixture(scope="session")
def wine() -> Iterator[Wine]:
    with started() as running:
        yield running


@pytest.fixture
def user(wine: Wine) -> User:
    return User(wine)
