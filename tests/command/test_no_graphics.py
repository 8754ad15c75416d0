"""The demos on a machine that has neither Vulkan nor OpenGL."""

import json

import numpy as np
import pytest
from desktop import NO_GRAPHICS
from PIL import Image

SMALL = ("--count", 500, "--frames", 5, "--size", "320x200")
SCENES = [("particles", "--sim", "collide"), ("particles", "--sim", "flow"), ("scan",)]


def picture(path):
    return np.asarray(Image.open(path), int)


@pytest.mark.parametrize("scene", SCENES)
def test_a_demo_says_so_and_draws_the_same(viaduct, scene):
    # The scan's heading shows its speed. That fills much of a small picture.
    size, heading = (("--size", "1280x720"), 70) if scene == ("scan",) else ((), 0)
    flags = (*scene, *SMALL[:4], *(size or SMALL[4:]))
    assert viaduct.json(*flags, "--headless", "--output", "a.png")["api"] == "vulkan"
    expected = picture(viaduct.folder / "a.png")[heading:]

    viaduct.environment.update(NO_GRAPHICS)
    output, errors = viaduct.run(*flags, "--json")
    report = json.loads(output)
    assert (report["api"], report["transport"], report["headless"]) == ("none", "none", True)
    assert "using no graphics API, because" in errors and "runs headless" in errors
    found = picture(viaduct.folder / report["output"])[heading:]
    assert np.ptp(expected) > 100 and (abs(found - expected).max(2) <= 2).mean() > 0.995


def test_none_can_be_named(viaduct):
    output, errors = viaduct.run("particles", *SMALL, "--api", "none", "--json")
    assert json.loads(output)["api"] == "none"
    assert "a window needs a graphics API" in errors and "using no graphics" not in errors
    assert "pipeline" in viaduct.refuse("particles", "--api", "none", "--raster", "pipeline")
    assert "vulkan|opengl" in viaduct.refuse("bench", "--api", "none", status=2)


@pytest.mark.parametrize(
    "choice",
    [("--api", "vulkan"), ("--api", "opengl"), ("--transport", "staged"), ("--raster", "pipeline")],
)
def test_a_choice_that_needs_graphics_is_refused(viaduct, choice):
    viaduct.environment.update(NO_GRAPHICS)
    error = viaduct.refuse("particles", *SMALL, "--headless", "--compute", "cpu", *choice)
    assert "Vulkan" in error or "EGL" in error or "OpenGL" in error


@pytest.mark.parametrize("command", [("particles", *SMALL, "--headless"), ("scan", "--print")])
def test_a_display_device_gives_the_cause_of_its_refusal(viaduct, command):
    viaduct.environment["CUDA_VISIBLE_DEVICES"] = ""
    error = viaduct.refuse(*command, "--display-device", "0")
    assert "there is no path" not in error and ("CUDA" in error or "NVIDIA" in error)
