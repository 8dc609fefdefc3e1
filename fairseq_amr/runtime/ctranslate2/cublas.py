"""Load cuBLAS 12, which CTranslate2 opens by name at its first use of a GPU but does not install."""

import ctypes
import logging
import sys
from functools import cache
from importlib import metadata

logger = logging.getLogger(__name__)

_WHEEL = "nvidia-cublas-cu12"
# The second needs the first.
_LIBRARIES = (
    ("bin/cublasLt64_12.dll", "bin/cublas64_12.dll")
    if sys.platform == "win32"
    else ("lib/libcublasLt.so.12", "lib/libcublas.so.12")
)


@cache
def load_cublas() -> bool:
    """Return whether cuBLAS is now loaded, from NVIDIA's wheel or else the system. If not, say so once."""
    try:
        # The wheel is on no search path, but a library that is loaded already is found by its name.
        for wheel in metadata.distributions(name=_WHEEL):
            for library in _LIBRARIES:
                ctypes.CDLL(str(wheel.locate_file(f"nvidia/cublas/{library}")))
            break
        ctypes.CDLL(_LIBRARIES[-1].partition("/")[2], winmode=0)
    except OSError as error:
        message = (
            "decoding on the CPU, as the GPU needs cuBLAS 12 (%s); `pip install %s`, or the extra `cuda`"
        )
        logger.warning(message, error, _WHEEL)
        return False
    return True
