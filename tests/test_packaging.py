import os
import subprocess
import sys
from pathlib import Path


def test_a_wheel_runs_outside_the_checkout(lean, tmp_path):
    root, target = Path(__file__).parent.parent, tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, root]
    subprocess.run(install, check=True, capture_output=True)
    program = (
        "import resimind_lean as r; from resimind_lean.lean.build import lake_root\n"
        "print(r.check('x + x = 2x').status, lake_root())"
    )
    environment = os.environ | {"PYTHONPATH": str(target)}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=target, env=environment)
    assert output.decode() == f"proved {target / 'resimind_lean' / 'lake'}\n"
