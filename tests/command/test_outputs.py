"""An output never replaces an input, or a file whose name promises another format."""

import ctypes
import errno
import os
import platform
import struct
import subprocess

import pytest

PICTURE = ("--headless", "--compute", "cpu", "--frames", 3, "--size", "64x64")
SCENE = ("particles", "--count", 50, *PICTURE)
POINTS = "x,y,z\n1,2,3\n4,5,6\n7,8,10\n"
PNG = b"\x89PNG"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refuse(viaduct, *arguments, **options):
    before = contents(viaduct.folder)
    message = viaduct.refuse(*arguments, **options)
    assert contents(viaduct.folder) == before
    return message


@pytest.mark.parametrize("command", ["particles", "scan"])
@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("ic.csv", "ic.csv"),
        ("ic", "./ic"),
        ("ic.mp4", "ic.mp4"),
        ("ic", "soft.png"),
        ("ic", "hard.png"),
        ("[a]02.png", "[a]%02d.png"),
        ("f21", "f%d1"),
        ("ic", "link%d.png"),
    ],
)
def test_an_input_is_never_written(viaduct, command, source, output):
    (viaduct.folder / source).write_text(POINTS)
    (viaduct.folder / "soft.png").symlink_to(source)
    (viaduct.folder / "link1.png").symlink_to(source)
    os.link(viaduct.folder / source, viaduct.folder / "hard.png")
    assert "is the input" in refuse(viaduct, command, source, *PICTURE, "--output", output)


def test_the_other_inputs_are_never_written(viaduct):
    for name in ("data", "particles.png"):
        (viaduct.folder / name).write_text(POINTS)
    assert "is the input" in refuse(viaduct, *SCENE, "--kernel", "data", "--output", "data")
    assert "is the input" in refuse(viaduct, "particles", "particles.png", *PICTURE[1:])
    for command in (["scan"], ["particles", "-"]):
        with (viaduct.folder / "data").open() as data:
            message = refuse(viaduct, *command, *PICTURE, "--output", "data", stdin=data)
        assert "standard input" in message


def test_an_input_beyond_the_last_number_is_no_obstacle(viaduct):
    (viaduct.folder / "3.png").write_text(POINTS)
    viaduct.run("particles", "3.png", *PICTURE, "--output", "%d.png")
    assert (viaduct.folder / "3.png").read_text() == POINTS


@pytest.mark.parametrize("name", ["s.npy", "result.csv", "a.JPG", "%d.jpg", "%d.npy", "a.png.gz"])
def test_another_formats_name_is_refused(viaduct, name):
    for command in (SCENE, ("scan", *PICTURE)):
        assert "end the name in .png" in refuse(viaduct, *command, "--output", name)


def test_a_file_of_another_format_is_not_replaced(viaduct):
    for name in ("notes.csv", "notes.unheard", "notes", "notes1"):
        (viaduct.folder / name).write_text(POINTS)
    (viaduct.folder / "a.png").symlink_to("notes.csv")
    assert "notes.csv" in refuse(viaduct, *SCENE, "--output", "a.png")
    for name in ("notes.unheard", "notes", "notes%d"):
        assert "holds something other" in refuse(viaduct, *SCENE, "--output", name)
    report = ("conformance", "--filter", "misuse.while_*", "--junit", "notes.csv")
    assert "end the name in .xml" in refuse(viaduct, *report)


@pytest.mark.parametrize("name", ["plain", "A.PNG", "a.png.tmp", "t0.5", "my%20data/a.png"])
def test_a_name_that_promises_nothing_else_gets_a_png(viaduct, name):
    (viaduct.folder / "my%20data").mkdir()
    viaduct.run(*SCENE, "--output", name)
    (viaduct.folder / name).chmod(0o640)
    viaduct.run(*SCENE, "--output", name)
    assert [data[:4] for data in contents(viaduct.folder).values()] == [PNG]
    assert (viaduct.folder / name).stat().st_mode & 0o777 == 0o640


def test_the_number_may_name_a_folder(viaduct):
    for number in range(3):
        (viaduct.folder / f"run{number}").mkdir()
    viaduct.run(*SCENE, "--output", "run%d/a.png")
    assert len(contents(viaduct.folder)) == 3


def test_pipes_are_written_in_place(viaduct):
    command = [viaduct.program, *map(str, SCENE), "--output", "/dev/stdout"]
    assert subprocess.check_output(command, timeout=120).startswith(PNG)

    os.mkfifo(viaduct.folder / "a.png")
    with subprocess.Popen(["cat", viaduct.folder / "a.png"], stdout=subprocess.PIPE) as reader:
        try:
            viaduct.run(*SCENE, "--output", "a.png")
            assert reader.communicate(timeout=120)[0].startswith(PNG)
        finally:
            reader.kill()


def test_a_reader_that_leaves_raises_no_sigpipe(viaduct):
    os.mkfifo(viaduct.folder / "a.png")
    large = ("particles", "--sim", "flow", "--count", 200000, *PICTURE[:5], "--output", "a.png")
    with subprocess.Popen(["head", "-c1", "a.png"], cwd=viaduct.folder) as reader:
        try:
            assert "Broken pipe" in viaduct.refuse(*large)
        finally:
            reader.kill()


def deny_nameless_files():
    """Makes openat answer O_TMPFILE as NFS does, with a seccomp filter."""
    load, if_equal, if_set, answer = 0x20, 0x15, 0x45, 0x06
    call_number, third_argument = 0, 32
    openat = {"x86_64": 257, "aarch64": 56}[platform.machine()]
    fail_with, allow = 0x50000, 0x7FFF0000
    steps = [
        (load, 0, 0, call_number),
        (if_equal, 0, 3, openat),
        (load, 0, 0, third_argument),
        (if_set, 0, 1, os.O_TMPFILE & ~os.O_DIRECTORY),
        (answer, 0, 0, fail_with | errno.EOPNOTSUPP),
        (answer, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, 1, 0, 0, 0) == 0 and prctl(set_seccomp, by_filter, program) == 0
    with pytest.raises(OSError, match="not supported"):
        os.open(".", os.O_TMPFILE | os.O_RDWR)


@pytest.mark.parametrize(("name", "magic"), [("a.png", PNG), ("a.mp4", b"ftyp")])
def test_a_file_system_without_nameless_files(viaduct, name, magic):
    (viaduct.folder / "spool").mkdir()
    viaduct.environment["TMPDIR"] = str(viaduct.folder / "spool")
    for _ in ("new", "replaced"):
        viaduct.run(*SCENE, "--output", name, preexec_fn=deny_nameless_files)
        assert list(contents(viaduct.folder)) == [viaduct.folder / name]
        assert magic in (viaduct.folder / name).read_bytes()[:8]
