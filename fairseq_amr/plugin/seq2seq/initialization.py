"""Taking only some parts of a pre-trained model (Xu et al. 2020, section 5.3)."""

from collections.abc import Set

import torch

from fairseq_amr.errors import InputError

PARTS = ("embedding", "encoder", "decoder")


def parts_named(names: str) -> set[str]:
    parts = {name.strip().lower() for name in names.split(",")} - {""}
    if not parts or not parts.issubset(PARTS):
        raise InputError(f"--initialize takes some of {', '.join(PARTS)}, with commas between")
    return parts


def load_only(parts: Set[str], model: torch.nn.Module) -> None:
    """Have the model keep its random weights outside ``parts`` when fairseq loads the checkpoint into it."""

    def keep_the_rest(module: torch.nn.Module, loaded: dict[str, torch.Tensor], *_: object) -> None:
        loaded.update({name: own for name, own in module.state_dict().items() if _part(name) not in parts})
        hook.remove()

    hook = model.register_load_state_dict_pre_hook(keep_the_rest)


def _part(name: str) -> str:
    side, module, *_ = name.split(".")
    return "embedding" if module in ("embed_tokens", "output_projection") else side
