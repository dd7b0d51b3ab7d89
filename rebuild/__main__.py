"""Rebuild the embedded models and the shipped mined rules: python -m rebuild CORPORA"""

import argparse
import subprocess
import sys
from pathlib import Path

# In the order that they depend on each other.
ENCODERS = ("analyser", "zh.vectors", "zh.names")
STEPS = ("words", "knn", "nymble", "english", "chinese", "japanese", "calibration", "linking")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum and the rest")
    parser.add_argument(
        "--encoders", action="store_true", help="those too; needs the rebuild extra and hours"
    )
    args = parser.parse_args()
    for step in (*(ENCODERS if args.encoders else ()), *STEPS):
        print(f"rebuild.{step}", flush=True)
        corpora = [] if step == "zh.vectors" else [args.corpora]
        # A process of its own loads what the step before it wrote.
        subprocess.run([sys.executable, "-m", f"rebuild.{step}", *corpora], check=True)


if __name__ == "__main__":
    main()
