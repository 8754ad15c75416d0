"""Programs written for release 1.0 run on this build: its examples, and its Python tests.

Their sources come from the release's commit, so this needs the repository's history.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VIADUCT_BUILD", ROOT / "build")).resolve()
COMMIT = "b5d84ecb1a8caa32300a04551afd85f401381066"
EXAMPLE_TESTS, PYTHON_TESTS = "tests/command/test_examples.py", "tests/python"

# Tests of 1.0 that assert a wrong result, each with the reason. These must fail, and no others.
CORRECTED = {EXAMPLE_TESTS: {}, PYTHON_TESTS: {}}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def unpack(commit, folder):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode != 0:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"this checkout lacks commit {commit}; run git fetch --unshallow")
    subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    return folder


def found_by_cmake(name):
    entry = re.search(rf"^{name}:\w+=(/.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)
    return entry and entry[1]


def build_examples(tree):
    """Against the release's own headers, into the tree's top folder."""
    nvcc, vma = found_by_cmake("CUDAToolkit_NVCC_EXECUTABLE"), found_by_cmake("VIADUCT_VMA_HEADERS")
    flags = ["-Iinclude", "-Ikernels", "-Isrc", "-D_GNU_SOURCE"]
    shared, libraries = ["example.o", "renderer.o", "fill_cpu.o"], ["-lvulkan", "-lOpenGL", "-lEGL"]
    examples = {name: [] for name in ("vulkan", "opengl", "vector_add", "two_processes")}
    if nvcc:
        flags += ["-DVIA_WITH_CUDA"]
        run(nvcc, *flags, "-c", "kernels/fill.cu", cwd=tree)
        shared += ["fill.o"]
    if vma:
        flags += [f"-I{vma}"]
        run("c++", *flags, "-c", "demos/examples/vma.cpp", cwd=tree)
        examples["engine"] = ["vma.o"]

    sources = [f"demos/examples/{name}.c" for name in ("example", "renderer", *examples)]
    run("cc", "-std=c11", *flags, "-c", *sources, "kernels/fill_cpu.c", cwd=tree)
    for name, more in examples.items():
        objects = [f"{name}.o", *more, *shared, f"-L{BUILD}", "-lviaduct", *libraries]
        run(nvcc or "c++", "-o", f"example_{name}", *objects, cwd=tree)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    tree = unpack(COMMIT, tmp_path_factory.mktemp("released"))
    build_examples(tree)
    return tree


def run_tests(tree, tests, *options, **settings):
    """Runs the release's tests on this build. Returns those that passed and failed, and the log."""
    environment = {
        **os.environ,
        "VIADUCT": BUILD / "viaduct",
        "VIADUCT_EXAMPLES": tree,
        "LD_LIBRARY_PATH": f"{BUILD}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":"),
        "PYTHONPATH": f"{tree / 'tests/support'}:{BUILD / 'python'}",
        **settings,
    }
    report = tree / "report.xml"
    report.unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "-q", f"--junitxml={report}", tests, *options]
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 1) and report.exists(), done.stdout + done.stderr

    passed, failed = set(), set()
    for case in ElementTree.parse(report).iter("testcase"):
        if case.find("failure") is not None or case.find("error") is not None:
            failed.add(case.get("name"))
        elif case.find("skipped") is None:
            passed.add(case.get("name"))
    return passed, failed, done.stdout


@pytest.mark.parametrize("tests", CORRECTED)
def test_they_still_pass(released, tests):
    passed, failed, log = run_tests(released, tests)
    assert passed and failed == set(CORRECTED[tests]), log


@pytest.mark.parametrize(
    "tests, name, error",
    [
        (EXAMPLE_TESTS, "test_an_example_runs", "VIA_ERROR_NOT_MAPPED"),
        (PYTHON_TESTS, "test_resources", "OrderingError"),
    ],
)
def test_a_broken_library_is_noticed(released, tmp_path, tests, name, error):
    broken = tmp_path / "broken.so"
    source = "#include <viaduct/base.h>\nint via_unmap(void) { return VIA_ERROR_NOT_MAPPED; }"
    run("cc", "-shared", f"-I{ROOT / 'include'}", "-o", broken, "-xc", "-", input=source)
    _, failed, log = run_tests(released, tests, "-x", "-k", name, LD_PRELOAD=broken)
    assert failed and error in log, log


@pytest.mark.parametrize("ci, outcome", [("true", pytest.fail), ("", pytest.skip)])
def test_a_missing_commit_fails_in_ci(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        unpack("0" * 40, tmp_path)
    assert raised.type is outcome.Exception
