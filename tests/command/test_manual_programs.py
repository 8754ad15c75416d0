"""The manual's whole programs run, built as it says, and its fragments compile."""

import importlib.util
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from desktop import Window, desktop, require, wait_until
from manual import BLOCKS, ROOT, as_if_installed, each, leave_to, named, run
from PIL import Image

STRICT = ["-Wall", "-Wextra", "-Werror"]

# A fragment becomes the body of a function that has what it mentions.
FRAGMENT = """
#include <viaduct/d3d11.h>
#include <viaduct/d3d12.h>
#include <viaduct/figure.h>
#include <viaduct/import.h>
#include <viaduct/io.h>
#include <viaduct/mpi.h>
#include <viaduct/opengl.h>
#include <viaduct/preview.h>
#include <viaduct/scan.h>
#include <viaduct/server.h>
#include <viaduct/steering.h>
#include <viaduct/vulkan.h>
#include <GL/gl.h>
#include <stdio.h>
extern via_bridge *bridge;
extern via_resource points, image;
extern via_mapping mapped;
extern via_stream stream;
extern via_ring ring;
extern via_semaphore ready, done;
extern int memory_fd, semaphore_fd;
extern uint64_t allocation_size, frame;
extern void *ready_fence, *done_fence;
extern via_ring_slot slot;
extern VkCommandBuffer draw;
extern VkCommandBufferSubmitInfo draw_info;
extern VkSemaphoreSubmitInfo image_acquired, ready_to_present;
extern VkQueue queue;
extern VkFence fence;
extern VkSubmitInfo2 camera_passes[];
void record_passes(VkCommandBuffer);
void launch_mesher(void *, void *, via_stream), launch_detector(uint64_t, via_stream);
extern float *values, *sums;
extern via_scanner scanner;
extern via_point *particles;
extern uint8_t *alive;
extern VkDrawIndirectCommand *indirect;
extern void *steps[], *capture_step(void *);
extern int count;
extern unsigned texture;
void launch_step(void *, int, via_stream), launch_paint(uint64_t, uint32_t, uint32_t, via_stream);
extern via_view *view;
extern void *heap, *heap_allocate(void *, size_t, size_t), heap_release(void *, void *);
void step(double), seed(const float *);
void cudaGraphLaunch(void *, via_stream);
enum { D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER, D3D12_RESOURCE_STATE_RENDER_TARGET };
extern struct ID3D11Device *device11;
extern struct ID3D12Device *device12;
extern struct ID3D12CommandQueue *queue12;
extern struct ID3D12CommandList *lists[];
extern struct ID3D12GraphicsCommandList *list;
void record_and_draw(void *), close_and_execute(void *, void *);
void draw_with_the_immediate_context(void);
extern int MPI_COMM_WORLD, MPI_Comm_c2f(int);
void fragment(void) {
%s
}
"""


@pytest.fixture
def user(viaduct):
    return as_if_installed(viaduct)


def is_whole(block):
    return "int main" in block.text


def build(user, block):
    """Makes a.out, with the last command that the page gave before the program."""
    command = re.findall(r"`((?:cc|nvcc) [^`]*)`", block.before)[-1].split()
    require(command[0])
    (user.folder / command[1]).write_text(block.text)
    run(user, *command, *(["-std=c11", *STRICT] if block.language == "c" else []))


def check_the_ripple(user):
    drawn, shown = (
        np.asarray(Image.open(folder / "ripple.png").convert("RGB"), int)
        for folder in (user.folder, ROOT / "docs/pictures")
    )
    assert drawn.shape == shown.shape and (abs(drawn - shown) > 8).mean() < 0.01


def watch_and_close(user, title):
    """Runs a.out in a window, whose picture must move."""
    with desktop() as screen:
        environment = {**user.environment, "DISPLAY": screen.name}
        with subprocess.Popen(
            ["./a.out"], cwd=user.folder, env=environment, stderr=subprocess.PIPE, text=True
        ) as program:
            try:
                window = Window(screen.environment, program, f"^{title}$")
                wait_until(lambda: window.grab().std(axis=(0, 1)).max() > 1, "a picture")
                first = window.grab()
                wait_until(lambda: not window.shows(first), "the picture to move")
                window.close()
            finally:
                program.kill()


@each("c", where=lambda block: not is_whole(block))
def test_a_c_fragment_compiles(user, block):
    compiler = ["cc", "-std=c11", *STRICT, "-fsyntax-only", "-xc", "-"]
    if "<hip/" not in block.text:
        run(user, *compiler, input=FRAGMENT % block.text)
    elif os.path.exists("/usr/include/hip"):
        run(user, *compiler, "-D__HIP_PLATFORM_AMD__", input=block.text)
    else:
        pytest.skip("HIP is not installed")


@each("c", where=lambda block: "/* prints: " in block.text)
def test_a_c_program_prints_what_it_says(user, block):
    build(user, block)
    assert run(user, "./a.out").stdout == re.search(r"prints: (.*) \*/", block.text)[1] + "\n"


@named("guide-c-0")
def test_the_guides_program_draws_its_picture_and_opens_a_window(user, block):
    build(user, block)
    run(user, "./a.out")
    check_the_ripple(user)

    (user.folder / "ripple.png").unlink()
    watch_and_close(user, "Ripple")
    assert (user.folder / "ripple.png").exists()


@named("guide-plain-0")
def test_the_guides_mistake_gets_its_message(user, block):
    program = BLOCKS["guide-c-0"]
    build(user, program._replace(text=re.sub(r".*via_unmap.*\n", "", program.text)))
    assert run(user, "./a.out", status=1).stderr.split() == block.text.split()


@each("cuda")
def test_cuda_compiles(user, block):
    if is_whole(block):
        build(user, block)
    else:
        require("nvcc")
        (user.folder / "fragment.cu").write_text(block.text)
        run(user, "nvcc", "-ptx", "fragment.cu")


@named("guide-cuda-0")
def test_the_guides_cuda_form_draws_the_same_picture(user, cuda, block):
    build(user, block)
    run(user, "./a.out")
    check_the_ripple(user)


@named("embedding-cuda-0")
def test_the_opengl_program_opens_a_window(user, cuda, block):
    build(user, block)
    watch_and_close(user, "Wave")


@each("cmake")
def test_cmake_builds_a_program(user, block):
    del user.environment["CPATH"], user.environment["LIBRARY_PATH"]
    prefix = user.folder / "prefix"
    run(user, "cmake", "--install", user.program.parent, "--prefix", prefix)
    head = "cmake_minimum_required(VERSION 3.22)\nproject(game C)\nadd_executable(game game.c)\n"
    (user.folder / "CMakeLists.txt").write_text(head + block.text)
    (user.folder / "game.c").write_text(
        "#include <viaduct/viaduct.h>\nint main(void) { return via_bridge_destroy(0); }\n"
    )
    run(user, "cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run(user, "cmake", "--build", "build")
    run(user, "build/game")


def run_python(user, code):
    for library in re.findall("torch|cupy|moderngl", code.splitlines()[0]):
        if not importlib.util.find_spec(library):
            pytest.skip(f"{library} is not installed")
    if re.search(r"\.(gif|mp4)", code):
        require("ffmpeg")
    shortened = re.sub(r"while viewer.is_open:", "while viewer.is_open and next(rounds, 0):", code)
    shortened = shortened.replace("range(1000)", "range(3)")
    done = run(user, sys.executable, "-c", f"rounds = iter([1, 1, 1])\n{shortened}")
    assert ("viaduct: watch at" in done.stderr) == ("serve=True)" in code)


@each("python")
def test_python_runs(user, request, block):
    if "mpi4py" in block.text:
        leave_to("tests/mpi/test_mpi.py::test_the_manuals_program runs it")
    if re.search("torch|cupy", block.text.splitlines()[0]):
        request.getfixturevalue("cuda")
    run_python(user, block.text)


@each("python", where=lambda block: 'device="cuda"' in block.text)
def test_pytorch_programs_run_on_the_cpu_too(user, block):
    code = block.text.replace('device="cuda"', 'device="cpu"').replace("1_000_000", "1000")
    run_python(user, code.replace("allow_staged=True", 'compute="cpu", allow_staged=True'))
