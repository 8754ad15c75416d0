"""A Numba kernel zooms into the Mandelbrot set, writing straight into a shared buffer."""

import math
from typing import Any

import viaduct
from numba import cuda

HEIGHT, WIDTH = 720, 1280
FRAMES = 1000
DEPTH = 1000


def escape_times(image: Any, pixel: float) -> None:
    column, row = cuda.grid(2)
    c = complex(-0.743644 + pixel * (column - WIDTH / 2), 0.131826 + pixel * (row - HEIGHT / 2))
    z, steps = 0j, 1
    while steps < DEPTH and abs(z) < 256:
        z, steps = z * z + c, steps + 1
    image[row, column] = math.log(steps)


kernel = cuda.jit(escape_times)
stream = cuda.stream()

with viaduct.Bridge() as bridge, viaduct.Viewer("Mandelbrot") as viewer:
    buffer = bridge.buffer((HEIGHT, WIDTH), "float32")
    for frame in range(FRAMES):
        with buffer.map(stream, "discard") as image:
            kernel[(WIDTH // 16, HEIGHT // 16), (16, 16), stream](image, 3e-3 * 0.993**frame)
            viewer.update(image, colour_map="inferno")
    viewer.save("mandelbrot.png")
    viewer.wait_until_closed()
