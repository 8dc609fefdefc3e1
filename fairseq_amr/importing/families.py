"""Recognise which toolkit a model comes from, and refuse by name those that cannot be imported."""

import re
from collections.abc import Mapping
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.importing.sources import AMRLIB_META, CONFIG, Source
from fairseq_amr.importing.tokenizer_files import Bpe
from fairseq_amr.runtime.model_folder import MODEL_FORMAT
from fairseq_amr.text.byte_subwords import GRAPH_START, MASK, SPACE

GRAPH_END = "</AMR>"

_AMRLIB_MODULES = {
    "parse_t5": "amrlib's T5 parser",
    "parse_spring": "amrlib's SPRING parser",
    "parse_gsii": "amrlib's gsii parser",
    "generate_": "one of amrlib's generators, which write text from graphs",
    "faa_aligner": "amrlib's aligner",
}
# AMRBART's three kinds of model have the same files, so only their names tell them apart.
_AMRBART_NAMES = {
    r"AMRBART[^/]*AMR2Text": "AMRBART's generator, which writes text from graphs",
    r"AMRBART-(base|large)(-v2)?/?$": "the pre-trained AMRBART, which is not tuned for parsing",
}
_AMRBART_SIZES = {53_228: "v2", 53_844: "v1"}


def amrlib_settings(source: Source, config: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return the settings of an amrlib parser, or None for what may be AMRBART's. Refuse anything else."""
    module = str(source.json(AMRLIB_META).get("inference_module"))
    for part, family in _AMRLIB_MODULES.items():
        if part in module:
            raise _refusal(family, source)
    if source.has(MODEL_FORMAT.file_name) and not config:
        raise InputError("is a model folder already; give it to --model", source.name)
    if not config:
        hint = ", like amrlib's gsii parser" * source.has("model.pt")
        raise _refusal(f"not a model of `transformers`: it has no {CONFIG}{hint}", source)
    tasks, kind = config.get("task_specific_params") or {}, config.get("model_type")
    # amrlib's first T5 parser has the second key, as its generators do.
    if "parse_amr" not in tasks and ("generate_amr" in tasks or "translation_amr_to_text" in tasks):
        raise _refusal("one of amrlib's generators, or its first T5 parser", source)
    if kind != "bart":
        owner = "amrlib's parse_xfm on" if "parse_amr" in tasks else "a model of the type"
        raise _refusal(f"{owner} {str(kind).upper()}" if kind else "a model that names no type", source)
    if "parse_amr" in tasks:
        return dict(tasks["parse_amr"])
    for pattern, family in _AMRBART_NAMES.items():
        if re.search(pattern, source.name, re.IGNORECASE):
            raise _refusal(f"named as {family}", source)
    return None


def check_amrbart(source: Source, config: Mapping[str, Any], bpe: Bpe | None) -> None:
    added, version = bpe.added if bpe else set(), _AMRBART_SIZES.get(config["vocab_size"])
    if version == "v1":
        raise _refusal("an AMRBART of the first version", source)
    if {GRAPH_START, GRAPH_END, MASK, f"{SPACE}<lit>", f"{SPACE}</lit>"} <= added:
        return
    if version:
        fault = "has the size of AMRBART v2, but not its added tokens"
        raise InputError(f"{fault}; give --tokenizer one of AMRBART's v2 models", source.name)
    if f"{SPACE}<pointer:0>" in added:
        raise _refusal("a SPRING parser", source)
    raise _refusal("a BART that neither toolkit made, so `import-bart` may suit it", source)


def _refusal(family: str, source: Source) -> InputError:
    readable = "only amrlib's parse_xfm on BART and AMRBART's v2 parsers can be imported"
    return InputError(f"is {family}; {readable}", source.name)
