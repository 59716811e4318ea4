"""What a test may need of the system."""

import os

import pytest

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals or POSIX's names")
