"""The crate's own unit tests."""

import os
from pathlib import Path


def test_the_unit_tests_pass(user):
    ran = user.run(user.wine.name(Path(os.environ["RTK_UNIT_TESTS"])))
    assert ran.code == 0, ran.text.split("failures:", 1)[-1]
    assert "sys::windows::" in ran.text
