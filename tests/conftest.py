import json
import os
import subprocess
import sys

import pytest
from hypothesis import settings

from resimind_lean import Session

os.environ.pop("GITHUB_ACCESS_TOKEN", None)  # With one, importing lean_dojo calls GitHub.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

COMMAND = [sys.executable, "-m", "resimind_lean"]


@pytest.fixture(scope="session")
def lean():
    with Session(jobs=2, download=False) as session:
        session.pool.build()  # Raises, so the tests fail, if there is no Lean.
        yield session


@pytest.fixture(scope="session")
def run(lean):
    """Runs the real command. With `--json`, `.rows` holds what it printed."""

    def run(*arguments, **options):
        command = [*COMMAND, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr
        if "--json" in arguments:
            done.rows = [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run


@pytest.fixture(scope="session")
def lake(lean):
    return lean.pool.build().toolchain.run_lake
