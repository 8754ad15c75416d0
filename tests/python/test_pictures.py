"""What a viewer draws for each kind of array."""

import subprocess

import numpy as np
import pytest
import viaduct
from conftest import BACKGROUND, MAGENTA, noise, where
from desktop import require
from PIL import Image

HEIGHT, WIDTH = 131, 257


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "float64"])
def test_an_image_arrives_exactly_in_any_order(library, draw, dtype):
    expected = noise((HEIGHT, WIDTH, 3))
    values = expected if dtype == "uint8" else (expected / 255).astype(dtype)
    planes = values.transpose(2, 0, 1)
    for array in (
        values,
        planes,
        planes[None],
        library.permute(library.array(planes), 1, 2, 0),
        library.permute(library.array(values.transpose(1, 0, 2)), 1, 0, 2),
        library.array(np.repeat(values, 2, axis=1))[:, ::2],
    ):
        picture = draw(array)
        assert np.array_equal(picture[..., :3], expected) and (picture[..., 3] == 255).all()


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16", "int32", "int64", "float32"])
def test_one_channel_spans_its_own_range(draw, dtype):
    levels = noise((HEIGHT, WIDTH))
    values = (levels.astype(int) - (0 if dtype[0] == "u" else 128)).astype(dtype)
    assert np.array_equal(draw(values, colour_map="grey", legend=False)[..., 0], levels)


def test_limits_maps_and_what_is_not_finite(draw):
    values = np.zeros((HEIGHT, WIDTH), np.float32)
    values[0, :5] = 10, np.nan, np.inf, -np.inf, 5
    lowest, middle, highest = (68, 1, 84, 255), (33, 145, 140, 255), (253, 231, 37, 255)
    picture = draw(values)
    assert np.array_equal(picture[0, :5], [highest, MAGENTA, highest, lowest, middle])
    assert len(where(picture[:, WIDTH:], highest)) and len(where(picture[:, WIDTH:], MAGENTA))

    picture = draw(values, limits=(-5, 5), legend=False)
    assert picture.shape == (HEIGHT, WIDTH, 4)
    assert np.array_equal(picture[0, 4:6], [highest, middle])
    assert (draw(np.full_like(values, 7), legend=False)[1:] == middle).all()
    assert (draw(np.full_like(values, np.nan), legend=False) == MAGENTA).all()
    assert (draw(values != 0, legend=False)[0, 4:6] == [highest, lowest]).all()


def test_channels_outside_0_to_1_are_stretched_and_alpha_is_not(draw):
    values = np.full((4, HEIGHT, WIDTH), -2, np.float32)
    values[0], values[3] = 6, 1
    values[3, 0, 0] = 0
    for array in (values, values.transpose(1, 2, 0)):
        assert np.array_equal(draw(array)[0, :2], [BACKGROUND, (255, 0, 0, 255)])


def test_a_small_image_is_enlarged_and_a_large_one_averaged(library, draw):
    small = noise((5, 8, 3))
    assert np.array_equal(draw(small)[..., :3], small.repeat(32, 0).repeat(32, 1))

    large = np.indices((400, 400)).sum(axis=0).astype(np.float32) % 2
    large[399, 399] = np.nan
    with viaduct.Viewer(size=(200, 100), headless=True) as viewer:
        viewer.update(library.array(large), colour_map="grey", legend=False)
        picture = library.host(viewer.frame())
    assert (picture[:99, 50:150, :3] == 128).all() and (picture[:, :50] == BACKGROUND).all()
    assert where(picture, MAGENTA).tolist() == [[99, 149]]


def test_flat_points_land_where_they_belong(draw):
    far = np.array([5e6, -3e8])
    points = far + np.array([[-1, 0], [1, 0], [0, 1], [np.nan, 0]])
    colours = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]], np.uint8)
    for given in (colours, colours / np.float32(255)):
        picture = draw(points, given, bounds=(far - 2, far + 2), point_size=1)
        found = [where(picture, (*colour, 255)) for colour in colours]
        assert [len(places) for places in found] == [1, 1, 1, 0]
        assert np.allclose(np.concatenate(found), [[320, 325], [320, 635], [165, 480]], atol=1)


@pytest.mark.parametrize("blend", ["glow", "depth", "relief", "spheres"])
@pytest.mark.parametrize("axes", [2, 3])
def test_points_are_framed(draw, blend, axes):
    points = np.random.default_rng(1).uniform(1000, 1000 + 50 * axes, (5000, axes))
    picture = draw(points.astype(np.float32), blend=blend, legend=False).astype(int)
    lit = np.argwhere(picture[..., :3].sum(axis=2) > 150)
    assert (
        lit.min() > 0 and (lit.max(axis=0) < (639, 959)).all() and (np.ptp(lit, axis=0) > 400).all()
    )


def test_values_colour_points_and_the_camera_turns(viewer, draw):
    points, values = np.eye(3), np.array([1, 2, np.nan], np.float16)
    picture = draw(points, values, colour_map="inferno", legend=False)
    assert all(len(where(picture, c)) for c in [(0, 0, 4, 255), (252, 255, 164, 255), MAGENTA])
    viewer.look(2, 0.1)
    assert not np.array_equal(draw(points, values, colour_map="inferno", legend=False), picture)


@pytest.mark.parametrize("dtype", ["uint8", "float16", "int64", "float64"])
def test_a_plot_shows_one_spike_in_many(draw, dtype):
    values = np.zeros(300_000, dtype)
    values[150_000] = 9
    line = where(draw(values), (96, 180, 255, 255))
    spike = line[line[:, 0] < 100]
    assert len(spike) > 30 and np.ptp(spike[:, 1]) <= 1 and abs(spike[0, 1] - 500) < 40


def test_an_array_may_grow_from_nothing(draw):
    assert (draw(np.zeros((0, 3))) == BACKGROUND).mean() > 0.9
    pictures = [draw(np.arange(count) ** 0.5, caption="loss") for count in (0, 1, 50, 5000, 50)]
    assert len({picture.tobytes() for picture in pictures}) == 4


def test_the_array_may_change_at_once(library, viewer):
    array = library.array(np.zeros((HEIGHT, WIDTH, 3), np.uint8))
    for level in range(1, 200):
        library.fill(array, level)
        viewer.update(array)
    library.fill(array, 0)
    assert (library.host(viewer.frame())[..., :3] == 199).all()


def test_tensors_that_other_routes_refuse(library, viewer):
    if not hasattr(library, "torch"):
        pytest.skip("it is not PyTorch")
    torch = library.torch
    row = torch.linspace(0, 1, WIDTH, device="cuda", dtype=torch.bfloat16, requires_grad=True)
    viewer.update((row * 1).expand(3, HEIGHT, WIDTH))
    assert torch.equal(viewer.frame()[7, :, 1], (row.detach().float() * 255).round().byte())
    with pytest.raises(TypeError, match="dense"):
        viewer.update(torch.eye(4, device="cuda").to_sparse())


@pytest.mark.parametrize("api", ["vulkan", "opengl"])
def test_saving_and_recording(library, tmp_path, api):
    frames = [np.full((256, 256, 3), level, np.uint8) for level in (10, 90, 250)]
    with viaduct.Viewer(headless=True, api=api) as viewer:
        with viewer.record(tmp_path / "%02d.png"):
            for frame in frames:
                viewer.update(library.array(frame))
        viewer.save(tmp_path / "last.png")
        assert viewer.wait()[:5] == (256, 256, 3, True, api)
        assert viewer._repr_png_() == (tmp_path / "last.png").read_bytes()

    for name, frame in zip(["00", "01", "02", "last"], [*frames, frames[-1]], strict=True):
        assert np.array_equal(Image.open(tmp_path / f"{name}.png").convert("RGB"), frame)


def test_a_video_has_a_frame_for_each_update(tmp_path):
    require("ffmpeg")
    with viaduct.Viewer(headless=True) as viewer, viewer.record(tmp_path / "a.mp4", fps=10):
        for level in range(7):
            viewer.update(np.full((256, 256, 3), 40 * level, np.uint8))
    command = ["ffmpeg", "-i", tmp_path / "a.mp4", "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    video = np.frombuffer(subprocess.run(command, capture_output=True).stdout, np.uint8)
    assert np.allclose(video.reshape(-1, 256 * 256).mean(axis=1), 40 * np.arange(7), atol=3)


def test_jupyter_gets_one_inline_picture_for_each_cell():
    manager, client = pytest.importorskip("jupyter_client.manager").start_new_kernel()
    try:
        for cell in (
            "import numpy, viaduct\nviaduct.show(numpy.eye(9))",
            "_",
            "viaduct.show(numpy.eye(5));",
        ):
            heard = []
            reply = client.execute_interactive(cell, output_hook=heard.append, timeout=120)
            assert reply["content"]["status"] == "ok"
            pictures = [m["content"].get("data", {}).get("image/png") for m in heard]
            assert [picture[:5] for picture in pictures if picture] == ["iVBOR"], cell
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
