"""The examples run, and leave a picture."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2] / "python" / "examples"
NAMES = {"Torch": "fit_image", "CuPy": "particles", "Numba": "mandelbrot"}


def test_an_example(on_cuda, tmp_path):
    name = NAMES[type(on_cuda).__name__]
    subprocess.run([sys.executable, EXAMPLES / f"{name}.py"], cwd=tmp_path, check=True, timeout=300)
    assert np.asarray(Image.open(tmp_path / f"{name}.png").convert("L")).std() > 10
