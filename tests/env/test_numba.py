"""Each use of Numba's private interfaces, on toy functions. A failure here means that a new Numba has changed one."""

import subprocess
import sys

MEND = "This Numba has changed a private interface for {}. Mend rummy_env/_kernel/compiler/internals.py.\n{}"

# Each step prints its name before it runs, so that even a crash says which use broke.
STEPS = """
print("importing the compiler", flush=True)
import numba, numpy as np
from numba.extending import intrinsic
from rummy_env._kernel.compiler import cache, internals
from rummy_env._kernel.compiler.jit import address_of, kernel, linked_kernel, users_kernel

cache._source = lambda module: ""  # these functions are in no project module

@kernel
def double(number):
    return 2 * number

@linked_kernel
def checked(number):
    if number < 0:
        raise ValueError("negative")
    return double(number)

print("calling a kernel from Python", flush=True)
assert double(4) == 8

print("linking kernels, and returning an array", flush=True)
@kernel
def filled(number):
    return np.full(2, checked(number) + double(1))
assert filled(3).tolist() == [8, 8]

print("calling a kernel from a user's function", flush=True)
users = users_kernel(lambda number: checked(number) + 1)
assert users(5) == 11

print("calling a kernel that is too long to inline, from a kernel and then from a user's function", flush=True)
exec("def long(unused, number):\\n" + "    number = (number * number + 1) % 1009\\n" * 200 + "    return number")
wanted = long(0, 2) + long(0, 3)
long = kernel(long)
def twice(number):
    return long(number, number) + long(number, number + 1)
assert kernel(twice)(2) == users_kernel(twice)(2) == wanted

print("choosing a kernel by its arguments' types", flush=True)
def declared(number): ...
internals.redirect_calls(declared, lambda kinds: double)
@kernel
def redirected(number):
    return declared(number)
assert redirected(6) == 12

print("calling by address, and raising through such a call", flush=True)
@intrinsic
def call(typing_context, address, number):
    def emit(context, builder, signature, args):
        return internals.call_address(context, builder, args[0], numba.int64, [numba.int64], args[1:])
    return numba.int64(address, number), emit
@kernel
def call_at(address, number):
    return call(address, number)
ours, theirs = (address_of(function, numba.int64(numba.int64)) for function in (checked, users))
assert (call_at(ours, 7), call_at(theirs, 7)) == (14, 15)
np.testing.assert_raises_regex(ValueError, "negative", call_at, ours, -1)
"""


def test_the_private_interfaces_still_work(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY_CACHE_DIR", str(tmp_path))
    for source, compiles in (("when compiling", True), ("from the cache", False)):
        done = subprocess.run([sys.executable, "-c", STEPS], capture_output=True, text=True)
        assert done.returncode == 0, MEND.format(f"{done.stdout.splitlines()[-1]}, {source}", done.stderr)
        assert ("Compiling the engine" in done.stderr) == compiles
