"""Measures the delay from moving a slider to seeing its effect, in Chromium, over a slow link.

The program shows 20,000 coloured points that move at every frame, which JPEG compresses badly,
round a square whose brightness is the slider's value. Each line of the report covers a tenth of
the time.
"""

import argparse
import asyncio
import multiprocessing
import os
import re
import shutil
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import viaduct
from playwright.sync_api import sync_playwright

POINTS = 20_000
PACKET_SIZE = 8192

# The time runs until the canvas has been painted, so it leaves out the screen's own delay.
FLIP_THE_SLIDER = """async seconds => {
    const slider = document.querySelector("input[type=range]");
    const canvas = document.querySelector("canvas"), context = canvas.getContext("2d");
    const centre = () => context.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    const isBright = () => centre()[0] > 127;
    const delays = [];
    let frames = 0, onPaint = () => {};
    context.drawImage = (...what) => {
        CanvasRenderingContext2D.prototype.drawImage.apply(context, what);
        frames++;
        onPaint();
    };
    for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
        await new Promise(resolve => setTimeout(resolve, 100 + 200 * Math.random()));
        const wanted = !isBright(), start = performance.now();
        slider.value = +wanted;
        slider.dispatchEvent(new Event("input"));
        await new Promise(resolve => (onPaint = () => isBright() === wanted && resolve()));
        delays.push(performance.now() - start);
        onPaint = () => {};
    }
    return [delays, frames / seconds];
}"""


def run_program(size, report):
    random = np.random.default_rng(1)
    square = np.mgrid[-0.03:0.03:30j, -0.03:0.03:30j].reshape(2, -1).T
    points = np.vstack([random.uniform(-1, 1, (POINTS, 2)), square]).astype(np.float32)
    points[:POINTS, 1] += np.copysign(0.05, points[:POINTS, 1])  # clear of the square
    colours = random.integers(0, 256, (len(points), 3), np.uint8)
    looks = {"bounds": ((-1, -1), (1, 1)), "blend": "depth", "point_size": 3}
    with viaduct.Viewer(size=size, serve=True, api="none") as viewer:
        slider = viewer.slider("brightness", 0, 1)
        report.put(viewer.url)
        while viewer.is_open:
            points[:POINTS, 0] = (points[:POINTS, 0] + 1.002) % 2 - 1
            colours[POINTS:] = 255 * slider.value
            viewer.update(points, colours, **looks)
            time.sleep(1 / 120)


def run_link(port, megabits, round_trip_ms, carried, report):
    """Its buffer has no limit, so whatever the server sends too much of shows as delay."""

    async def carry(reader, writer):
        loop, free_at = asyncio.get_running_loop(), 0.0
        while data := await reader.read(PACKET_SIZE):
            free_at = max(free_at, loop.time()) + 8 * len(data) / (1e6 * megabits)
            loop.call_at(free_at + round_trip_ms / 2000, writer.write, data)
            carried.value += len(data)
        loop.call_at(max(free_at, loop.time()) + round_trip_ms / 1000, writer.close)

    async def connect(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            carry(near_reader, far_writer), carry(far_reader, near_writer), return_exceptions=True
        )

    async def listen():
        server = await asyncio.start_server(connect, "127.0.0.1", 0)
        report.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


def start(function, *arguments):
    report = multiprocessing.Queue()
    process = multiprocessing.Process(target=function, args=(*arguments, report), daemon=True)
    process.start()
    return process, report.get(timeout=60)


def resident_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


def describe(delays):
    figures = np.percentile(delays, [50, 95, 100])
    return "median {:.0f} ms, 95% {:.0f} ms, worst {:.0f} ms".format(*figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--megabits", type=float, default=20, help="0 for the plain loopback")
    parser.add_argument("--round-trip-ms", type=float, default=40)
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    options = parser.parse_args()

    program, url = start(run_program, tuple(options.size))
    carried = multiprocessing.RawValue("Q")
    if options.megabits:
        port = urlsplit(url).port
        _, near_port = start(run_link, port, options.megabits, options.round_trip_ms, carried)
        url = url.replace(f":{port}/", f":{near_port}/")

    with sync_playwright() as driver:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", offline]
        )
        page = browser.new_page(viewport={"width": options.size[0], "height": options.size[1] + 80})
        page.goto(url)
        page.get_by_text("ms delay").wait_for()

        everything, seconds = [], options.seconds / 10
        for _ in range(10):
            before = carried.value
            delays, rate = page.evaluate(FLIP_THE_SLIDER, seconds)
            everything += delays
            heap = page.evaluate("performance.memory.usedJSHeapSize") / 2**20
            print(
                f"{describe(delays)}; {rate:.0f} frames/s, "
                f"{8e-6 * (carried.value - before) / seconds:.1f} Mbit/s; "
                f"program {resident_megabytes(program):.1f} MiB, page's heap {heap:.1f} MiB; "
                f"load {os.getloadavg()[0]:.1f}",
                flush=True,
            )
        print(f"all {len(everything)}: {describe(everything)}")


if __name__ == "__main__":
    main()
