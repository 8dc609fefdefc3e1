"""Print the value for fairseq's --user-dir."""

import argparse
from pathlib import Path

# fairseq puts the folder's parent on sys.path, so the shim has a parent that holds nothing else.
USER_DIR = Path(__file__).resolve().parents[1] / "shim" / "fairseq_amr_user_dir"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command takes none."""


def run(args: argparse.Namespace) -> None:
    print(USER_DIR)
