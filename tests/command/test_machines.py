"""`info` and `bench` on a machine that falls short."""

import resource
import signal

import pytest


def paths_of(report):
    return {"{compute}/{api}/{transport}".format(**path): path for path in report["paths"]}


def break_path(viaduct, path, how):
    viaduct.environment.update(
        LD_PRELOAD=str(viaduct.program.parent / "libbreak_path.so"),
        ASAN_OPTIONS="verify_asan_link_order=0",
        BREAK_PATH=path,
        BREAK_HOW=how,
    )


@pytest.mark.parametrize(
    ("path", "how", "status", "words"),
    [
        ("cpu/vulkan/external", "crash", "VIA_ERROR_DRIVER", "crashed (Aborted)"),
        ("cpu/vulkan/external", "hang", "VIA_ERROR_TIMEOUT", "hung"),
        ("cpu/vulkan/staged", "miswrite", "VIA_ERROR_DRIVER", "what graphics read"),
        ("cpu/vulkan/staged", "misread", "VIA_ERROR_DRIVER", "what a kernel read"),
        ("cpu/opengl/staged", "exit", "VIA_ERROR_DRIVER", "with status 3"),
    ],
)
def test_info_blames_only_the_path_that_fails(viaduct, path, how, status, words):
    healthy = paths_of(viaduct.json("info"))
    assert healthy.pop(path)["available"]

    break_path(viaduct, path, how)
    paths = paths_of(viaduct.json("info"))
    broken = paths.pop(path)
    assert (broken["available"], broken["status"]) == (False, status)
    assert words in broken["reason"] and "viaduct conformance --compute cpu" in broken["fix"]
    assert paths == healthy


def test_info_prints_a_crash_even_with_sigchld_ignored(viaduct):
    break_path(viaduct, "cpu/vulkan/staged", "crash")
    output, _ = viaduct.run(
        "info", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    )
    assert "cpu      vulkan  staged      no: a test round trip crashed (Aborted)\n" in output
    assert "cpu      opengl  staged      yes\n" in output


def test_bench_skips_a_case_that_does_not_fit(viaduct):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))

    if b"libasan" in viaduct.program.read_bytes():
        viaduct.environment["ASAN_OPTIONS"] = (
            "allocator_may_return_null=1:max_allocation_size_mb=2048"
        )
        limit_memory = None

    flags = ("--compute", "cpu", "--filter", "scan.[fu]32.*[56][46][KM]")
    report = viaduct.json("bench", *flags, preexec_fn=limit_memory)
    assert [case["name"] for case in report["cases"]] == ["scan.u32.64K"]
    assert [case["name"] for case in report["skipped"]] == ["scan.u32.256M", "scan.f32.256M"]
    assert all("memory" in case["reason"] for case in report["skipped"])
