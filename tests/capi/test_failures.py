"""A bad call gets a status and a message. Those that Python can make too are in test_refusals."""

import ctypes
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hwfast import capi
from hwfast.synthetic import write_page
from tests.capi import calls
from tests.capi.calls import StatusError, call, pack

INK = pack(np.ones((3, 4), bool))
ROOM = np.zeros(64)
TABLE = np.ones((3, 2), np.float32)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("bitmap_pack", (None, 2, 2, 2, ROOM), "pixels is NULL"),
        ("bitmap_pack", (ROOM, 2, 2, 2, None), "handle is NULL"),
        ("bitmap_pack", (ROOM, 2, 4, 3, ROOM), "stride"),
        ("binarize", (ROOM, -1, 4, 4, ROOM), "outside the limits"),
        ("clean", (ROOM, 2**16, 2**16, 2**16, ROOM), "outside the limits"),
        ("thin", (None, ROOM), "ink is NULL"),
        ("label", (INK, 8, ROOM, 12, None), "count is NULL"),
        ("distance_transform", (INK, 3, ROOM, 12), "metric must .* not 3"),
        ("distance_transform", (INK, -1, ROOM, 12), "metric must .* not -1"),
        (
            "nearest_prototypes",
            (TABLE, -1, TABLE, 3, 2, ROOM, ROOM),
            "samples is outside the limits",
        ),
        ("kmeans", (TABLE, 3, 2, 2, 0, 1, None, ROOM), "centres is NULL"),
        ("binary_correlation", (INK, None, ROOM, 9), "b is NULL"),
        ("binary_correlation", (INK, pack(np.ones((1, 5), bool)), ROOM, 0), "same size"),
        ("best_correlation", (INK, pack(np.ones((0, 4), bool)), ROOM, ROOM, 0), "no patches"),
        ("page_layout", (None, ROOM), "page is NULL"),
    ],
)
def test_invalid_arguments(name, arguments, message):
    with pytest.raises(StatusError, match=message) as caught:
        call(name, *arguments)
    assert caught.value.status == capi.HWFAST_INVALID_ARGUMENT


def test_a_short_buffer_is_left_alone():
    out = np.full(12, 7, np.uint8)
    with pytest.raises(StatusError, match="room for 11 elements, but needs 12") as caught:
        call("bitmap_unpack", INK, out, 11)
    assert caught.value.status == capi.HWFAST_BUFFER_TOO_SMALL
    assert (out == 7).all()


def test_a_missing_place_for_one_result_leaves_the_other():
    width = np.full(1, 7, np.int32)
    with pytest.raises(StatusError, match="height is NULL"):
        call("loop_size", INK, width, None)
    assert width == 7


@pytest.mark.parametrize("name", ["distance_transform", "medial_axis", "connectivity_number"])
def test_of_two_faults_the_same_is_reported_by_any_compiler(name):
    assert getattr(capi, f"hwfast_{name}")(INK, 9, ROOM.ctypes, 0) == capi.HWFAST_BUFFER_TOO_SMALL


def test_a_failure_gives_a_null_handle_which_reads_as_empty():
    handle = ctypes.c_void_p(1)
    assert capi.hwfast_components(INK, 5, ctypes.byref(handle)) != capi.HWFAST_OK
    assert handle.value is None
    assert capi.hwfast_regions_count(handle) == 0
    assert capi.hwfast_regions_boxes(handle) is None
    capi.hwfast_regions_free(handle)


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (300, 400)])
def test_a_blank_page_has_no_descriptor_and_no_lines(shape):
    page = calls.clean(np.full(shape, 255, np.uint8))
    assert [len(part) for part in calls.layout(page)] == [0, 0, 0]
    for method in calls.DESCRIPTORS:
        with pytest.raises(StatusError, match="no writing") as caught:
            calls.descriptor(page, method)
        assert caught.value.status == capi.HWFAST_BLANK_PAGE


@pytest.mark.parametrize("name", calls.DESCRIPTORS.values())
def test_a_descriptor_needs_room_for_all_its_values(name):
    size = getattr(capi, f"hwfast_{name}_size")()
    values = np.full(size - 1, 7, np.float32)
    with pytest.raises(StatusError, match=f"needs {size}$") as caught:
        call(f"page_{name}", calls.clean(write_page(1, 1, lines=1)), values, values.size)
    assert caught.value.status == capi.HWFAST_BUFFER_TOO_SMALL
    assert np.all(values == 7)


def test_a_failed_epoch_leaves_the_prototypes():
    samples, prototypes = np.float32([[2e38], [-3e38]]), np.float32([[3e38]])
    with pytest.raises(StatusError, match="range of float32"):
        call("lvq_epoch", samples, np.array([0, 1]), 2, prototypes, np.array([0]), 1, 1, 1, 1)
    assert prototypes == np.float32(3e38)


def test_each_thread_has_its_own_message():
    capi.hwfast_bitmap_count(INK, None)
    with ThreadPoolExecutor(1) as pool, pytest.raises(StatusError, match="ink is NULL"):
        pool.submit(call, "thin", None, ROOM).result()
    assert capi.hwfast_last_error() == b"count is NULL"


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="sanitizers need unlimited address space")
def test_lack_of_memory_is_a_status():
    program = """
import ctypes, resource
from hwfast import capi
handle = ctypes.c_void_p()
resource.setrlimit(resource.RLIMIT_AS, (2**27, 2**27))
status = capi.hwfast_bitmap_pack(None, 2**24, 0, 0, ctypes.byref(handle))
print(status == capi.HWFAST_OUT_OF_MEMORY, capi.hwfast_last_error())
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"True b'out of memory'\n"
