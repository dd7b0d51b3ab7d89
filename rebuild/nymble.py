"""Rebuild the paper's front end for English: python -m rebuild.nymble CORPORA"""

import argparse
from pathlib import Path

from rcm_rules.analysis.nymble import FrontEnd, embedded_folder
from rcm_rules.core.files import writing_folder
from rebuild.gum import commercial_gum


def rebuild(corpora: Path) -> None:
    front_end = FrontEnd.train([record.document for record in commercial_gum(corpora)])
    with writing_folder(embedded_folder("en")) as folder:
        front_end.save(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum")
    rebuild(parser.parse_args().corpora)
