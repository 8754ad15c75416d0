"""What the ranks run: mpirun -n 4 python3 -m mpi4py cases.py CASE..."""

import itertools
import json
import socket
import struct
import sys
import threading
import time
from pathlib import Path

import mpi4py
import numpy as np
import pytest
import viaduct

mpi4py.rc.thread_level = "single"
from mpi4py import MPI  # noqa: E402

WORLD = MPI.COMM_WORLD
SIZE = 250, 190
RANDOM = np.random.default_rng(1)
POINTS = RANDOM.normal(size=(3000, 3)).astype("float32")
POINTS = POINTS[np.argsort(POINTS[:, 0])]
TRIANGLES = (POINTS[::30, None] + RANDOM.normal(size=(100, 3, 3)) / 2).astype("float32")
X, Y, Z = np.meshgrid(*[np.linspace(-1, 1, 25, dtype="float32")] * 3, indexing="ij")
FIELD = np.exp(-3 * (X * X + Y * Y + Z * Z)) + np.exp(
    -9 * ((X - 0.5) ** 2 + Y * Y + (Z - 0.4) ** 2)
)


def viewer(comm, **options):
    return viaduct.Viewer(size=SIZE, headless=True, api="none", comm=comm, **options)


def span(comm, count):
    """Of three ranks, the first has nothing; of eight, the sixth."""
    if comm is None:
        return slice(0, count)
    holders = [rank for rank in range(comm.size) if (comm.size, rank) not in ((3, 0), (8, 5))]
    if comm.rank not in holders:
        return slice(0, 0)
    place = holders.index(comm.rank)
    return slice(count * place // len(holders), count * (place + 1) // len(holders))


def part(comm, array):
    return array[span(comm, len(array))]


def brick(view, comm, **style):
    cells = span(comm, len(FIELD) - 1)
    field = FIELD[cells.start : cells.stop + 1] if cells.stop else FIELD[:0]
    view.volume("field", field, origin=(cells.start / 4 - 3, -3, -3), spacing=0.25, **style)


def draw_scene(view, comm):
    points, corners = part(comm, POINTS[::10]), part(comm, TRIANGLES).reshape(-1, 3)
    view.figure(axes=True, background="white")
    view.points("points", points, points[:, 0], radius=3, legend=False)
    view.mesh("mesh", corners, colours=corners[:, 2], colour_map="inferno", legend=False)
    view.lines("lines", part(comm, TRIANGLES)[:, :2].reshape(-1, 3) * 1.5, segments=True)


def draw_cloud_and_mesh(view, comm):
    brick(view, comm)
    view.mesh("mesh", part(comm, TRIANGLES[::5]).reshape(-1, 3))
    view.look(2, 0.3)


def draw_stray(view, comm):
    points = part(comm, np.vstack([POINTS, [[1e6, 0, 0]]]))
    view.update(points, points[:, 1], blend="spheres")


# How each is drawn, and how far a channel may be from one process's: at worst, and on average.
PICTURES = {
    "depth": (lambda view, comm: view.update(part(comm, POINTS)), 0, 0),
    "stray": (draw_stray, 0, 0),
    "colours": (lambda view, comm: view.update(*[part(comm, POINTS)] * 2, blend="relief"), 0, 0),
    "scene": (draw_scene, 0, 0),
    "glow": (lambda view, comm: view.update(part(comm, POINTS), blend="glow"), 1, 0.01),
    "cloud": (draw_cloud_and_mesh, 64, 0.05),
    "maximum": (lambda view, comm: brick(view, comm, maximum=True), 4, 0.05),
    "surface": (lambda view, comm: brick(view, comm, surface=0.3), 64, 0.05),
}


def picture_of(name, comm):
    with viewer(comm) as view:
        PICTURES[name][0](view, comm)
        return view.frame()


def compare_pictures(comm, alone):
    for name, (_, worst, mean) in PICTURES.items():
        picture = picture_of(name, comm)
        if comm.rank != 0:
            assert picture is None
            continue
        error = abs(picture.astype(int) - alone[name])
        assert len(np.unique(picture.view("uint32"))) > 100
        print(comm.size, name, error.max(), round(error.mean(), 3))
        assert error.max() <= worst and error.mean() <= mean, (name, comm.size)


def pictures(sizes=(1, 2, 3, 4, 8)):
    alone = {name: picture_of(name, None) for name in PICTURES if WORLD.rank == 0}
    for size in sizes:
        comm = WORLD.Split(WORLD.rank < size)
        if WORLD.rank < size:
            compare_pictures(comm, alone)
        done = WORLD.Ibarrier()
        while not done.Test():
            time.sleep(0.01)


def picks():
    with viewer(WORLD) as together, viewer(None) as alone:
        draw_scene(together, WORLD)
        draw_scene(alone, None)
        for name in "points", "mesh", "lines":
            assert together.measure(name) == alone.measure(name)
        assert together.camera == alone.camera

        firsts = WORLD.allgather({"points": span(WORLD, 300).start, "": span(WORLD, 100).start})
        owners = set()
        for x, y in itertools.product(range(90, 170, 5), (80, 95, 110)):
            hit, expected = together.pick(x, y), alone.pick(x, y)
            if hit is not None:
                owners.add(hit.rank)
                first = firsts[hit.rank]["points" if hit.name == "points" else ""]
                hit = hit._replace(index=hit.index + first, vertex=expected.vertex, rank=0)
            assert hit == expected
        assert len(owners) > 2


def scans():
    whole = RANDOM.integers(-9, 9, 1000)
    for size in 1, 3, WORLD.size:
        comm = WORLD.Split(WORLD.rank // size)
        for array, op in (whole, "sum"), (whole.astype("int8"), "min"), (whole / 4, "max"):
            for options in {}, {"exclusive": True, "initial": 5}, {"reverse": True}:
                totals = np.zeros((2, 1), "float64" if op == "max" else "int64")
                expected = viaduct.scan(array, op, total=totals[0], **options)
                found = viaduct.scan(part(comm, array), op, total=totals[1], comm=comm, **options)
                assert (found == part(comm, expected)).all() and totals[0] == totals[1]
        own = part(comm, whole).copy()
        viaduct.scan(own, out=own, comm=comm)
        assert (own == part(comm, np.cumsum(whole))).all()
        comm.Free()
    first = viaduct.scan(np.ones(1), initial=None if WORLD.rank else 100, comm=WORLD)
    assert first == 100 + viaduct.cumsum(np.ones(1), comm=WORLD) == 101 + WORLD.rank
    with pytest.raises(viaduct.ArgumentError, match="scans differ"):
        viaduct.scan(whole, "min" if WORLD.rank else "max", comm=WORLD)
    with pytest.raises((TypeError, viaduct.ArgumentError), match="complex"):
        viaduct.cumsum(whole if WORLD.rank else whole.astype(complex), comm=WORLD)


def traffic():
    def of_frame(count, scale=1):
        points = np.random.default_rng(WORLD.rank).uniform(-scale, scale, (count, 2))
        view.update(points, blend="depth", bounds=((-1, -1), (1, 1)))
        before = view.traffic
        view.wait()
        return np.subtract(view.traffic, before)

    with viaduct.Viewer(size=(512, 512), headless=True, api="none", comm=WORLD) as view:
        of_frame(1)
        few, many, compact = of_frame(10_000), of_frame(300_000), of_frame(300_000, 0.1)
    framebuffer = 512 * 512 * 8
    assert (few == many).all() and framebuffer / 2 < many[0] < 1.02 * framebuffer
    assert many[1] < 2.02 * framebuffer and max(compact) < framebuffer / 10


def errors():
    with viewer(WORLD) as view:
        with pytest.raises(ValueError, match="colour_map") as caught:
            view.update(POINTS, colour_map="jet" if WORLD.rank == 2 else "viridis")
        assert str(caught.value).startswith("rank 2: ") == (WORLD.rank != 2)
        view.update(POINTS)
        with pytest.raises(viaduct.FileError, match=r"rank 0: .*missing"):
            view.save("missing/picture.png")
        with pytest.raises(viaduct.UnavailableError, match="only points and scenes"):
            view.update(FIELD[0])
        with pytest.raises(viaduct.ArgumentError, match="ranks 0 and 1 made different calls"):
            view.wait() if WORLD.rank else view.update(POINTS)
        with pytest.raises(viaduct.FileError), view.record("missing/%04d.png"):
            view.update(POINTS)
        with view.record("frame-%04d.png"):
            for step in range(3):
                view.update(POINTS + step)
        assert len(list(Path().glob("frame-*.png"))) == 3

    with pytest.raises(viaduct.ArgumentError, match="same items"), viewer(WORLD) as view:
        view.points("odd" if WORLD.rank == 1 else "even", POINTS)
        view.wait()
    kind = ZeroDivisionError if WORLD.rank == 3 else viaduct.Error
    with pytest.raises(kind, match="division"), viewer(WORLD) as view:
        for _ in range(3):
            view.update(POINTS * (1 / (WORLD.rank - 3)))
    with pytest.raises(viaduct.ArgumentError, match="mpi4py"):
        viaduct.Viewer(comm=0)


def mistakes():
    with viewer(WORLD) as view:
        for step in range(6):
            if step in (0, 3):
                with pytest.raises(viaduct.ArgumentError):
                    view.points("points", POINTS, "no colour" if WORLD.rank == 1 else None)
            else:
                view.points("points", POINTS + step)
            if step == 3:
                view.wait()
        assert view.measure("points").bounds[0] == tuple((POINTS + 5).min(0))

    for looks in {"limits": (0, 1 + WORLD.rank)}, {"categories": [str(WORLD.rank)]}:
        for call, names in ("update", ()), ("points", ("points",)):
            with pytest.raises(viaduct.ArgumentError, match="different lim"), viewer(WORLD) as view:
                getattr(view, call)(*names, POINTS, POINTS[:, 0], **looks)
                view.wait()
    with pytest.raises(viaduct.ArgumentError, match="overlap"), viewer(WORLD) as view:
        view.volume("field", FIELD[:8], origin=(6 * WORLD.rank, 0, 0))
        view.wait()


def early_end():
    with viewer(WORLD) as view:
        view.update(POINTS)
        MPI.Finalize()
        with pytest.raises(viaduct.ArgumentError, match="finalized"):
            view.wait()


def steering():
    """Rank 0 plays the browser too, through the server's in-process client."""

    def send(*numbers):
        if WORLD.rank == 0:
            viaduct._native.client_write(client, struct.pack(f"<{len(numbers)}d", *numbers))

    def step():
        view.points("points", part(WORLD, POINTS))
        state = slider.value, button.value, view.events(), view.camera, view.is_open
        assert WORLD.allgather(state) == [state] * WORLD.size
        return state

    control, pointer, wheel, key = range(3, 7)
    with viewer(WORLD, serve=True) as view:
        assert (view.url is None) == (WORLD.rank != 0)
        slider, button = view.slider("gain", 0, 1), view.button("go", key="g")
        client = view._server.add_client() if view.url else None
        slider.value = 0.5 if WORLD.rank == 0 else 0.1
        view.points("points", part(WORLD, POINTS))
        before = step()
        assert before[0] == 0.5
        send(control, 3, 0.25)
        send(key, ord("g"))
        send(wheel, 2)
        send(pointer, 90, 70, 0, 0, 1)
        after = step()
        assert after[:2] == (0.25, 1) and [event.key for event in after[2]] == ["g"]
        assert after[3].distance < before[3].distance

        send(key, ord(" "))
        if WORLD.rank == 0:
            threading.Timer(0.2, send, (key, ord("q"))).start()
        view.points("points", part(WORLD, POINTS))
        assert not view.is_open


def absence():
    """Afterwards a collective is left open, so this ends the job itself."""
    others = WORLD.Dup()
    view = viewer(WORLD, timeout=2)
    view.update(POINTS)
    if WORLD.rank != 2:
        for _ in range(2):
            with pytest.raises(viaduct.WaitError, match="waited 2000 ms for rank 2 of 4"):
                view.update(POINTS)
    others.Barrier()
    if WORLD.rank in (0, 2):
        with pytest.raises(viaduct.WaitError, match="for ranks 1, 3 of 4"):
            viewer(WORLD, timeout=0.2)
    others.Barrier()
    others.Abort(42)


def hosts():
    """Rank 0 prints what each host's interface sent for a frame, and what its viewer counted."""

    def sent():
        WORLD.Barrier()
        line = next(
            line for line in Path("/proc/net/dev").read_text().split("\n") if "eth0" in line
        )
        counts = np.array([int(line.split()[9]), view.traffic[0]])
        WORLD.Barrier()
        return counts

    assert WORLD.Split_type(MPI.COMM_TYPE_SHARED).size == 1
    assert len(set(WORLD.allgather(socket.gethostname()))) == 4
    pictures([4])
    found = {}
    with viaduct.Viewer(size=(512, 512), headless=True, api="none", comm=WORLD) as view:
        for count in 1, 10_000, 1_000_000:
            before = sent()
            points = RANDOM.uniform(-1, 1, (count, 2)).astype("float32")
            view.update(points, blend="depth", bounds=((-1, -1), (1, 1)))
            view.wait()
            found[count] = WORLD.gather((sent() - before).tolist())
    if WORLD.rank == 0:
        print(json.dumps(found))


for case in sys.argv[1:]:
    globals()[case]()
