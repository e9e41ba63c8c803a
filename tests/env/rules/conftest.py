import pytest

pytest.register_assert_rewrite("tests.env.rules.lockstep")
