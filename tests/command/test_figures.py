"""Figures from the command: backgrounds, the camera's flags, axes and plots."""

import numpy as np
import pytest
from desktop import require
from PIL import Image

WHITE = (255, 255, 255, 255)
BLUE, ORANGE = (0x3D, 0x8F, 0xF0, 255), (0xFF, 0x92, 0x24, 255)
ORIGIN = np.array([691000, 5335000, 500])


@pytest.fixture(autouse=True)
def files(viaduct):
    rows = [
        f"{x},{y},{z},255,0,0\n" for x, y, z in ORIGIN + 40 * np.indices((2, 2, 2)).reshape(3, -1).T
    ]
    (viaduct.folder / "cube.csv").write_text("x,y,z,r,g,b\n" + "".join(rows))
    (viaduct.folder / "loss.csv").write_text("step,train,test\n0,100,1\n1,10,\n2,1,100\n")


def draw(viaduct, *arguments):
    common = ("--headless", "--api", "none", "--size", "640x400", "--output", "a.png")
    report = viaduct.json(*arguments, *common)
    return report, np.asarray(Image.open(viaduct.folder / "a.png").convert("RGBA"))


def cube(viaduct, *flags):
    return draw(viaduct, "particles", "cube.csv", "--blend", "depth", *flags)


def where(picture, colour):
    return np.argwhere((picture == colour).all(axis=2))


@pytest.mark.parametrize(
    "name, colour",
    [("white", WHITE), ("#102030", (16, 32, 48, 255)), ("transparent", (0, 0, 0, 0))],
)
def test_the_background_is_everywhere_that_nothing_is(viaduct, name, colour):
    flags = (
        "--background",
        name,
        "--axes",
        "--caption",
        "A",
        "--unit",
        "m",
        "--colours",
        "viridis",
    )
    picture = cube(viaduct, *flags)[1]
    assert (picture[[0, -1]][:, [0, -1]] == colour).all()
    assert 0.8 < len(where(picture, colour)) / (640 * 400) < 0.97


def test_smooth_edges_keep_their_colour_in_a_transparent_picture(viaduct):
    picture = cube(viaduct, "--background", "transparent", "--antialias", 4, "--point-size", 15)[1]
    edges = picture[(picture[..., 3] > 0) & (picture[..., 3] < 255)]
    assert len(edges) > 200 and (edges[:, :3] == (255, 0, 0)).all()


def test_a_video_has_no_transparency_so_it_is_white(viaduct):
    require("ffmpeg")
    flags = ("--headless", "--size", "64x64", "--background", "transparent", "--output", "a.gif")
    viaduct.json("particles", "cube.csv", *flags, "--frames", 2)
    assert min(Image.open(viaduct.folder / "a.gif").convert("RGB").getpixel((0, 0))) > 240


def test_an_orthographic_camera_is_placed_in_the_files_units(viaduct):
    flags = ("--lens", "orthographic", "--yaw", 0, "--pitch", 90, "--field-of-view", 90)
    target = ",".join(map(str, ORIGIN + 0.05))
    picture = cube(viaduct, *flags, "--distance", 50, "--target", target, "--point-size", 1)[1]
    assert where(picture, (255, 0, 0, 255)).tolist() == [
        [40, 319],
        [40, 479],
        [200, 319],
        [200, 479],
    ]


@pytest.mark.parametrize("extra", [(), ("--axes", "--colours", "viridis", "--caption", "A")])
def test_the_reported_camera_gives_the_same_picture(viaduct, extra):
    report, picture = cube(viaduct, "--yaw", -110, *extra)
    camera = report["camera"]
    assert camera["yaw"] == pytest.approx(-110) and camera["target"] == pytest.approx(ORIGIN + 20)

    camera["target"] = ",".join(map(str, camera["target"]))
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in camera.items()]
    assert np.array_equal(cube(viaduct, *flags, *extra)[1], picture)


def test_a_font_sets_the_text(viaduct):
    serif = ("--font", "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
    assert (cube(viaduct, "--caption", "A")[1] != cube(viaduct, "--caption", "A", *serif)[1]).any()
    flags = ("--headless", "--compute", "cpu", "--api", "none", "--font", "cube.csv")
    assert "cube.csv" in viaduct.refuse("particles", "cube.csv", *flags)


def test_a_caption_a_legend_and_a_scale_bar_cover_no_point(viaduct):
    flags = ("--colour-by", "r", "--caption", "W" * 80, "--scale-bar", "--point-size", 5)
    picture = cube(viaduct, *flags, "--text-size", 30, "--legend-title", "red")[1]
    assert len(where(picture[:, :400], BLUE)) == 8 * 25


def test_each_series_keeps_the_rows_that_it_has(viaduct):
    flags = ("--columns", "step,train,3", "--log", "y", "--background", "white")
    report, picture = draw(viaduct, "plot", "loss.csv", *flags)
    assert report["count"] == 5
    for colour, direction in (BLUE, 1), (ORANGE, -1):
        rows, columns = where(picture[35:], colour).T
        slope, offset = np.polyfit(columns, rows, 1)
        assert np.sign(slope) == direction and np.abs(rows - slope * columns - offset).max() < 2


def test_a_pipe_gives_a_plot_only_one_series(viaduct):
    table = "x,y,z\n1,2,3\n2,3,4\n"
    plot = ("plot", "/dev/stdin", "--headless", "--columns")
    assert viaduct.json(*plot, "x,y", piped=table)["count"] == 2
    assert "one series" in viaduct.refuse(*plot, "x,y,z", piped=table, status=2)


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        (("particles", "--background", "#12345"), 2, "white|black"),
        (("particles", "--background", "#RRGGBB"), 2, "digits"),
        (("particles", "--background", "white", "--blend", "glow"), 2, "light --background"),
        (("particles", "--antialias", 5), 2, "at most 4"),
        (("particles", "--antialias", 2, "--raster", "pipeline"), 2, "--raster compute"),
        (("particles", "--pitch", 91), 2, "-90 to 90"),
        (("particles", "--yaw", "nan"), 2, "a number"),
        (("particles", "--target", "1,2"), 2, "three numbers"),
        (("plot", "loss.csv"), 2, "--columns"),
        (("plot", "loss.csv", "--columns", "step,absent"), 1, "train"),
        (
            ("plot", "loss.csv", "--columns", "1,2", "--log", "y", "--y-limits", "0,1"),
            1,
            "positive",
        ),
    ],
)
def test_what_cannot_be_drawn_is_refused(viaduct, arguments, status, words):
    assert words in viaduct.refuse(*arguments, "--headless", status=status)
