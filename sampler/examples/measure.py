"""Times a piece of Python through the shared library. Usage: measure.py PATH/libhwscope.so"""
import sys
from ctypes import CDLL, Structure, byref, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p, sizeof


class Target(Structure):
    _fields_ = [("kind", c_int), ("pid", c_int), ("name", c_char_p)]


class Options(Structure):
    """The first fields of hws_sampler_options. `size` tells the library that the rest are left out."""

    _fields_ = [("size", c_size_t), ("counters", c_char_p), ("ids", c_void_p), ("id_count", c_size_t), ("target", Target)]


class Error(Structure):
    _fields_ = [("status", c_int), ("system_error", c_int), ("cause", c_char * 320), ("remedy", c_char * 320)]


def check(status):
    if status != 0:
        sys.exit(error.cause.decode() or f"status {status}")


THIS_THREAD = Target(kind=6)
hws = CDLL(sys.argv[1])
context, sampler, error, value = c_void_p(), c_void_p(), Error(), c_double()
options = Options(size=sizeof(Options), counters=b"wall.time", target=THIS_THREAD)

check(hws.hws_context_open(None, byref(context), byref(error)))
check(hws.hws_sampler_open(context, byref(options), byref(sampler), byref(error)))
check(hws.hws_sampler_start(sampler, byref(error)))
sum(range(1000000))
check(hws.hws_sampler_sample(sampler, byref(error)))
check(hws.hws_sampler_value(sampler, hws.hws_counter_id(b"wall.time"), byref(value)))
print(f"wall.time: {value.value:.0f} ns")
hws.hws_sampler_close(sampler)
hws.hws_context_close(context)
