"""The choice of CTranslate2's device, on a pretended GPU."""

import ctypes.util
import sys
from importlib import metadata

import pytest

from tests.support import SMALL_AMR, run

# Like the real translator, this one opens cuBLAS by its name alone.
PROGRAM = """
import ctypes, sys
import ctranslate2
from fairseq_amr import Parser
sys.path.insert(0, sys.argv[1])
real = ctranslate2.Translator

def translator(model, device, compute_type, **options):
    print(device, compute_type)
    if device == "cuda":
        ctypes.CDLL("libcublas.so.12")
    return real(model, "cpu", **options)

ctranslate2.Translator = translator
ctranslate2.get_cuda_device_count = lambda: 1
ctranslate2.get_supported_compute_types = lambda device: {"float16" if device == "cuda" else "int8"}
for cpu in True, False, False:
    assert "want-01" in str(Parser(sys.argv[2], cpu=cpu).parse("The boy wants to go."))
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the libraries have the names of Linux")


def test_without_cublas_the_cpu_parses_and_one_message_says_what_to_install(tmp_path):
    if ctypes.util.find_library("cublas") or any(metadata.distributions(name="nvidia-cublas-cu12")):
        pytest.skip("cuBLAS is installed")
    result = run(sys.executable, "-c", PROGRAM, tmp_path, SMALL_AMR)
    assert result.stdout.splitlines() == ["cpu int8"] * 3
    assert result.stderr.count("pip install nvidia-cublas-cu12") == 1


def test_the_wheel_of_cublas_is_found_though_it_is_on_no_search_path(tmp_path):
    libraries, record = tmp_path / "nvidia/cublas/lib", tmp_path / "nvidia_cublas_cu12-12.9.dist-info"
    libraries.mkdir(parents=True)
    record.mkdir()
    (record / "METADATA").write_text("Name: nvidia-cublas-cu12\nVersion: 12.9\n")
    for name in "libcublasLt.so.12", "libcublas.so.12":
        run("c++", "-shared", "-xc++", "-", f"-Wl,-soname,{name}", "-o", libraries / name)
    result = run(sys.executable, "-c", PROGRAM, tmp_path, SMALL_AMR)
    assert result.stdout.splitlines() == ["cpu int8", "cuda float16", "cuda float16"]
    assert "pip install" not in result.stderr
