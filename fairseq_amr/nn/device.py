"""Where networks run."""

import torch


def best_device(cpu: bool) -> torch.device:
    """``cpu`` is the flag that keeps a command off the GPU."""
    return torch.device("cuda" if torch.cuda.is_available() and not cpu else "cpu")
