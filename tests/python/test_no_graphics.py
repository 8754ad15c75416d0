"""Viewers on a machine that has neither Vulkan nor OpenGL."""

import numpy as np
from desktop import NO_GRAPHICS
from PIL import Image

PROGRAM = """
import sys
with viaduct.Viewer(headless=True, api=sys.argv[2] or None) as viewer:
    viewer.update(np.random.default_rng(1).normal(size=(900, 3)), caption="cloud")
    viewer.save(sys.argv[1])
    print(viewer.wait().api)
"""


def test_a_viewer_draws_the_same(python, tmp_path, monkeypatch):
    assert python(PROGRAM, "vulkan.png", "").strip() == "vulkan"
    assert python(PROGRAM, "named.png", "none").strip() == "none"
    for name, value in NO_GRAPHICS.items():
        monkeypatch.setenv(name, value)
    assert python(PROGRAM, "fallback.png", "").strip() == "none"
    assert python("print(viaduct.Viewer(api='none').update(np.eye(9)))").strip() == "None"

    expected = np.asarray(Image.open(tmp_path / "vulkan.png"))
    assert np.ptp(expected) > 100
    for name in ("named.png", "fallback.png"):
        assert np.array_equal(np.asarray(Image.open(tmp_path / name)), expected)
