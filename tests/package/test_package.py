"""A consumer outside the checkout, in each way of getting the library. VIADUCT_BUILD is ours."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def run(*command, **environment):
    done = subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", os.environ["VIADUCT_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def version_of(prefix):
    return run(prefix / "bin" / "viaduct", "--version").split()[1]


@pytest.mark.parametrize("way", ["package", "git", "folder"])
def test_cmake(prefix, tmp_path, way):
    flags = [f"-DVIADUCT_FROM={way}", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DVIADUCT_SOURCE={ROOT}"]
    if way == "git":
        if not (ROOT / ".git").exists():
            pytest.skip("this is not a git checkout")
        commit = run("git", "-C", ROOT, "rev-parse", "HEAD")
        flags += [f"-DVIADUCT_SOURCE=file://{ROOT}", f"-DVIADUCT_COMMIT={commit}"]

    source = shutil.copytree(HERE, tmp_path / "source")
    run("cmake", "-GNinja", "-S", source, "-B", tmp_path, *flags)
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "shared") == run(tmp_path / "static") == version_of(prefix)
    assert "libviaduct.so.1" in run("readelf", "-d", tmp_path / "shared")
    assert "libviaduct" not in run("readelf", "-d", tmp_path / "static")


def test_a_wheel_installs_and_works_by_itself(prefix, tmp_path):
    """It leaves CUDA out, which would only make the build longer."""
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    tools = tmp_path / "venv" / "bin"
    run(tools / "pip", "wheel", ROOT, "--wheel-dir", tmp_path, CMAKE_ARGS="-DVIADUCT_CUDA=OFF")
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.name.startswith(f"viaduct-{version_of(prefix)}-cp310-abi3-")
    run(tools / "pip", "install", "--no-index", wheel)

    program = f"""
import viaduct
with viaduct.Bridge(compute="cpu").buffer((300, 300)).map() as array:
    viaduct.show(array, headless=True).save("{tmp_path}/array.png")
print(viaduct.__file__)
"""
    assert run(tools / "python", "-I", "-c", program).startswith(str(tmp_path))
    flags = ("--headless", "--frames", "2", "--count", "500", "--output", tmp_path / "stars.png")
    run(tools / "viaduct", "particles", *flags, PYTHONPATH="")
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["array.png", "stars.png"]


def test_pkg_config(prefix, tmp_path):
    (description,) = prefix.glob("**/viaduct.pc")
    flags = run("pkg-config", "--cflags", "--libs", description).split()
    run("cc", HERE / "consumer.c", "-o", tmp_path / "consumer", *flags)
    libraries = str(description.parents[1])
    assert run(tmp_path / "consumer", LD_LIBRARY_PATH=libraries) == version_of(prefix)
