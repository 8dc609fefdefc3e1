"""Choose the device on which networks run."""

import torch

from fairseq_amr.forks import after_fork, can_use_cuda

# In a forked process OpenMP would hang on the parent's threads. torch's data loaders do this too.
after_fork(lambda: torch.set_num_threads(1))


def best_device(cpu: bool) -> torch.device:
    """Return a GPU if one is usable and ``cpu`` is false, and otherwise the CPU."""
    return torch.device("cuda" if not cpu and can_use_cuda(torch.cuda.is_available) else "cpu")


def has_fast_bf16(cpu: bool) -> bool:
    """Return whether the best device has bfloat16 instructions. Without them it is slower than fp32."""
    if best_device(cpu).type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
