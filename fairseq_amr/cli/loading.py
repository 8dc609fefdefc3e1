"""The models that the flags of ``add_decoding`` ask for."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.api.loading import amr_parser, ucca_model
from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import Decoding, candidates_for
from fairseq_amr.runtime.amr_parser import AmrParser
from fairseq_amr.runtime.model_names import model_folder

if TYPE_CHECKING:
    from fairseq_amr.runtime.ucca_model import UccaModel


def load_amr(folder: Path, args: argparse.Namespace, aligns: bool = False) -> AmrParser:
    candidates = candidates_for(args.candidates, 1 + len(args.ensemble), args.beam)
    decoding = Decoding(args.engine, args.beam, args.cpu, candidates, args.well_formed)
    folders = [folder, *map(model_folder, args.ensemble)]
    return amr_parser(folders, decoding, not args.no_copying, aligns, not args.no_checks)


def load_ucca(folder: Path, args: argparse.Namespace) -> tuple["UccaModel", str]:
    refuse_amr_flags(args, "a UCCA model")
    return ucca_model(folder, args.language, args.cpu)


def refuse_amr_flags(args: argparse.Namespace, model: str) -> None:
    given = vars(args) | {"candidates": args.candidates not in (None, 1)}
    for name in "engine", "align", "well_formed", "ensemble", "candidates":
        if given.get(name):
            raise InputError(f"this is {model}; --{name.replace('_', '-')} is for AMR")
