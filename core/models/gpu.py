import ctypes
import sys
from typing import Any

from core.models.budget import Budget

_CUBLAS = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"


def gpu_problem() -> str:
    """Empty if CTranslate2 can run on CUDA. With a card but no cuBLAS it would load, and then fail at every call."""
    from ctranslate2 import get_cuda_device_count

    if not get_cuda_device_count():
        return "no CUDA GPU is found"
    try:
        ctypes.CDLL(_CUBLAS)
    except OSError:
        return f"a GPU is found, but not {_CUBLAS}; install CUDA 12's cuBLAS"
    return ""


def ctranslate_options(budget: Budget) -> dict[str, Any]:
    if budget.may_use_gpu and not gpu_problem():
        return {"device": "cuda", "compute_type": "auto"}
    return {"compute_type": "int8", "intra_threads": budget.threads}
