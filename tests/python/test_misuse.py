"""Bad input raises what says why, and nothing takes the interpreter down."""

import numpy as np
import pytest
import viaduct

POINTS = np.zeros((5, 3))


class Forged:
    __cuda_array_interface__ = {"shape": (4,), "typestr": "<f4", "data": (8192, False)}  # noqa: RUF012


@pytest.fixture(scope="module")
def host_viewer():
    with viaduct.Viewer(headless=True) as viewer:
        yield viewer


@pytest.mark.parametrize(
    ("array", "looks", "kind", "words"),
    [
        ([1, 2, 3], {}, TypeError, "got a list; expected an array"),
        (np.zeros((2, 3, 9, 9)), {}, ValueError, r"\(2, 3, 9, 9\); expected \(N\) for a plot"),
        (np.zeros((9, 9, 2)), {}, ValueError, "1, 3 or 4 channels"),
        (np.zeros((0, 9)), {}, ValueError, "not empty"),
        (np.zeros((1,) * 7), {}, ValueError, "at most 5 dimensions"),
        (np.zeros((9, 9)), {"kind": "points"}, ValueError, r"expected \(N, 2\) or \(N, 3\)"),
        (np.zeros(3, complex), {}, TypeError, "complex128; expected"),
        (np.zeros(3, ">f4"), {}, TypeError, ">f4; expected a native"),
        (np.array(["a"]), {}, TypeError, "dtype"),
        (np.ma.masked_equal([1, 2], 1), {}, TypeError, "no mask"),
        (np.zeros(9, np.uint8)[1:].view("f4"), {}, ValueError, "aligned"),
        (Forged(), {}, ValueError, "expected memory that CUDA knows"),
        (POINTS, {"colours": np.zeros(4)}, ValueError, "N = 5"),
        (POINTS, {"bounds": [(0, 0), (1, 1)]}, ValueError, "two corners"),
        (POINTS, {"bounds": [(0, 0, 0), (1, 1, -1)]}, ValueError, "in the bounds"),
        (POINTS, {"limits": (1, 1)}, ValueError, "low < high"),
        (POINTS, {"limits": (0, np.inf)}, ValueError, "finite"),
        (POINTS, {"colour_map": "jet"}, ValueError, "'viridis'"),
        (POINTS, {"point_size": 99}, ValueError, "at most 33"),
        (POINTS, {"stream": 7}, ValueError, "on the CPU"),
    ],
)
def test_an_update_says_what_it_expected(host_viewer, array, looks, kind, words):
    with pytest.raises(kind, match=words):
        host_viewer.update(array, **looks)
    host_viewer.update(np.eye(300), legend=False)
    assert host_viewer.frame().shape == (300, 300, 4)


@pytest.mark.parametrize(
    "values", [(-1.7e308, 1.7e308), (1.7e308, 1.7e308), (0, 5e-324), (np.inf, np.nan)]
)
@pytest.mark.parametrize("shape", [(12,), (6, 2), (4, 3), (2, 6), (2, 2, 3)])
def test_extreme_values_are_drawn(host_viewer, values, shape):
    before = host_viewer.update(POINTS) or host_viewer.wait().frames
    host_viewer.update(np.repeat(values, 6).reshape(shape))
    assert host_viewer.wait().frames == before + 1


def test_a_viewer_keeps_to_one_device(on_cuda, viewer):
    points = on_cuda.array(POINTS)
    viewer.update(points)
    with pytest.raises(ValueError, match="on the CPU; expected cuda:0"):
        viewer.update(POINTS)
    with pytest.raises(ValueError, match="colours is on the CPU"):
        viewer.update(points, POINTS)
    with pytest.raises(ValueError, match="handle of a CUDA stream"):
        viewer.update(points, stream=7)


def test_a_viewer_before_its_first_update_and_after_close(tmp_path):
    viewer = viaduct.Viewer(headless=True)
    with pytest.raises(ValueError, match="nothing yet"):
        viewer.save(tmp_path / "a.png")
    viewer.update(POINTS)
    with pytest.raises(ValueError, match=r"\.png"):
        viewer.save(tmp_path / "a.jpg")
    with pytest.raises(OSError, match="missing"):
        viewer.save(tmp_path / "missing" / "a.png")
    with pytest.raises(ValueError, match=r"\.mp4"), viewer.record(tmp_path / "a.avi"):
        pass

    viewer.close()
    viewer.close()
    assert not viewer.is_open and not list(tmp_path.iterdir())
    for call in (lambda: viewer.update(POINTS), viewer.frame, viewer.wait):
        with pytest.raises(viaduct.ClosedError):
            call()


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"op": "mean"}, ValueError, "'sum'"),
        ({"initial": 0.5}, ValueError, "one int64"),
        ({"out": np.zeros(4)}, TypeError, "expected int64"),
        ({"out": np.zeros(3, int)}, ValueError, "expected 4"),
        ({"out": np.zeros(8, int)[::2]}, ValueError, "contiguous"),
        ({"out": np.frombuffer(bytes(32), int)}, ValueError, "read-only"),
    ],
)
def test_a_scan_says_what_it_expected(options, kind, words):
    with pytest.raises(kind, match=words):
        viaduct.scan(np.arange(4), **options)


def test_a_scan_refuses_to_overwrite_what_it_has_yet_to_read():
    array = np.arange(8)
    for source in (array[::2], array[1:5]):
        with pytest.raises(ValueError, match="overlap"):
            viaduct.scan(source, out=array[:4])
    assert array.tolist() == list(range(8))


def test_without_a_display_it_says_so(python):
    program = """
import warnings
with warnings.catch_warnings(record=True) as heard:
    print(viaduct.show(np.eye(9)).wait().headless, heard[0].message)
try:
    viaduct.show(np.eye(9), headless=False)
except viaduct.UnavailableError as error:
    print(error.status)
"""
    first, second = python(program).splitlines()
    assert first.startswith("True there is no display") and second == "VIA_ERROR_NO_DISPLAY"


def test_an_exit_in_the_middle_of_everything(python, loaded):
    program = """
import sys, threading, time
bridge = viaduct.Bridge(compute=sys.argv[1])
block = bridge.buffer((300, 300)).map()
mapped = block.__enter__()
capsule = mapped.__dlpack__()
viewer = viaduct.Viewer(headless=True)
viewer.update(mapped)
def loop():
    try:
        while True:
            viewer.update(mapped)
            viaduct.scan(mapped)
            viewer.frame()
    except viaduct.ClosedError:
        pass
for _ in range(3):
    threading.Thread(target=loop, daemon=True).start()
time.sleep(0.3)
print("leaving")
"""
    assert python(program, loaded.compute) == "leaving\n"


def test_a_forked_child_is_refused_and_leaves_its_parent_alone(python):
    program = """
import atexit, os, warnings
warnings.simplefilter("ignore", DeprecationWarning)
viewer = viaduct.show(np.eye(300), headless=True, legend=False)
viaduct.scan(np.ones(3))
if os.fork() == 0:
    for each in (viewer, viaduct.Viewer(headless=True)):
        try:
            each.update(np.eye(9))
        except viaduct.Error as error:
            print("fork" in str(error))
    print(viaduct.scan(np.ones(3)), flush=True)
    del viewer, each
    atexit._run_exitfuncs()
    os._exit(0)  # as multiprocessing does: Mesa's exit handler joins threads that a child lacks
print(os.wait()[1], viewer.frame().shape)
"""
    assert python(program) == "True\nTrue\n[1. 2. 3.]\n0 (300, 300, 4)\n"
