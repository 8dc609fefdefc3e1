"""A model's settings, which fairseq-train holds in a Namespace and fairseq-hydra-train in a mapping."""

from collections.abc import Mapping
from typing import Any

from fairseq.models.transformer.transformer_config import DecoderConfig, EncDecBaseConfig

_SIDES = {"encoder": EncDecBaseConfig, "decoder": DecoderConfig}


def settings_of(cfg: Any) -> dict[str, Any]:
    """The settings under the names of fairseq-train's flags."""
    settings = dict(cfg if isinstance(cfg, Mapping) else vars(cfg))
    settings["arch"] = settings.get("_name") or settings.get("arch")
    # A nested group replaces all the flat settings of its side, as it does in fairseq's Transformer.
    for side, group in _SIDES.items():
        if isinstance(nested := settings.get(side), Mapping):
            settings |= {f"{side}_{name}": value for name, value in vars(group(**nested)).items()}
    return settings
