"""The public headers, and the symbols that the libraries export."""

import re
import subprocess

import pytest
from conftest import ROOT

HEADERS = sorted((ROOT / "include" / "viaduct").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror", "-fsyntax-only"]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]])
def test_a_header_compiles_alone(header, compiler):
    source = f"#include <viaduct/{header.name}>\n"
    command = [*compiler, *STRICT, f"-I{ROOT / 'include'}", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_libraries_export_what_the_headers_declare(viaduct):
    text = "".join(header.read_text() for header in HEADERS)
    declared = set(re.findall(r"^(?!typedef|static)\w[\w *]*\b(via_\w+)\(", text, re.MULTILINE))
    exported = set()
    for library in viaduct.program.parent.glob("libviaduct*.so"):
        exported |= set(output_of("nm", "-Dj", "--defined-only", library).split())
    assert declared and exported == declared


def test_the_core_library_needs_only_the_c_runtime(viaduct):
    listing = output_of("readelf", "-d", viaduct.program.parent / "libviaduct.so")
    needed = set(re.findall(r"NEEDED.*\[([\w+]+)", listing))
    assert "libc" in needed
    assert needed <= {"libc", "libm", "libdl", "librt", "libpthread", "ld", "libasan", "libubsan"}


# What each folder of src may include, besides itself, base, os and the kernels.
BELOW = {
    "base": set(),
    "os": set(),
    "interop": set(),
    "link": {"interop"},
    "module": {"interop"},
    "scan": {"interop"},
    "vk": {"interop"},
    "gl": {"interop", "vk"},
    "setup": {"interop", "vk", "gl"},
    "kit": {"vk", "gl"},
    "view": {"kit", "vk", "gl"},
}


def test_dependencies_point_one_way():
    for path in (ROOT / "src").glob("*/*.[ch]"):
        folder = path.parent.name
        used = set(re.findall(r'#include "(\w+)/', path.read_text()))
        assert used <= BELOW[folder] | {folder, "base", "os", "kernels"}, path


def test_every_status_is_documented():
    statuses = re.findall(r"(VIA_ERROR_\w+) =", (ROOT / "include/viaduct/base.h").read_text())
    documented = re.findall(r"^\| `(VIA_ERROR_\w+)`", (ROOT / "docs/errors.md").read_text(), re.M)
    assert documented == statuses
