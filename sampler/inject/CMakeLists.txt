# See shim.cmake.
