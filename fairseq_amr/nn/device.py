"""Where networks run."""

import torch

from fairseq_amr.forks import after_fork, can_use_cuda

# OpenMP would wait for ever for the parent's threads. torch's own data loaders do the same.
after_fork(lambda: torch.set_num_threads(1))


def best_device(cpu: bool) -> torch.device:
    """``cpu`` is the flag that keeps a command off the GPU."""
    return torch.device("cuda" if not cpu and can_use_cuda(torch.cuda.is_available) else "cpu")
