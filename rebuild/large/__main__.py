"""Rebuild the large English model: python -m rebuild.large CORPORA --work FOLDER

Each step is kept in the work folder, and skipped if it is there. Delete what should be done again.
"""

import argparse
import logging
import shutil
from dataclasses import asdict
from pathlib import Path

import torch

from rcm_rules.core.resources import MODELS
from rebuild import calibration
from rebuild.large.encoding import ROBERTA, RememberingTransformer
from rebuild.large.linking import build_model
from rebuild.large.parsing import build_analysers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum and the rest")
    parser.add_argument("--work", type=Path, required=True, help="a folder with room for 4 GB")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rebuild").setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    transformer = RememberingTransformer(**asdict(ROBERTA), store=args.work / "states")
    analyser, *halves = build_analysers(args.corpora, args.work, transformer)
    model = build_model(args.corpora, args.work, transformer, analyser, halves)
    for folder in (analyser, model):
        shutil.rmtree(MODELS / folder.name, ignore_errors=True)
        shutil.copytree(folder, MODELS / folder.name)
    calibration.rebuild(args.corpora, model.name)


if __name__ == "__main__":
    main()
