"""Print every table in docs/speed.md: `python benchmarks [FOLDER]`. FOLDER goes to quality.py."""

import os
import subprocess
import sys
from pathlib import Path

NAMES = ["peers", "quality", "scale", "lessons", "explorer", "tables", "functions", "grading"]

for name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":  # so that the peers use the whole processor
    os.environ.pop(name, None)

failed = False
for name in NAMES:
    print(f"\n## {name}.py\n", flush=True)
    script = Path(__file__).with_name(f"{name}.py")
    folder = sys.argv[1:] if name == "quality" else []
    failed |= subprocess.run([sys.executable, script, *folder]).returncode != 0
sys.exit(failed)
