"""All that the project takes from Numba's private interfaces. If a new Numba breaks it, mend it here.

tests/env/test_numba.py says which use of them broke. Other modules use only what Numba documents for extensions, which
includes `numba.core.cgutils` and `numba.core.errors`.
"""

import itertools
import secrets
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import bytecode, cgutils, codegen, compiler, registry, runtime, serialize, sigutils, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaExperimentalFeatureWarning
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from rummy_env._kernel.compiler.llvm import Code, as_code, compiled, linked

dumps = serialize.dumps  # pickle, extended to Numba's types

_TARGET = registry.cpu_target.target_context
_CODEGEN = _TARGET.codegen()
_MACHINE, _ENGINE = _CODEGEN._tm, _CODEGEN._engine._ee
PROCESSOR = _CODEGEN.magic_tuple()

# Numba tells symbols apart by counters that restart in each process, but the cache mixes the code of many processes.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


@dataclass(eq=False)
class Build:
    """A function's code for one set of argument types."""

    signature: Any
    code: Code
    descriptor: Any
    environment: Any  # the Python objects that it needs in order to return its result to Python


class _Library(codegen.JITCodeLibrary):
    """Takes what Numba generates for a function, and only collects it."""

    def __init__(self, code: Code) -> None:
        super().__init__(_CODEGEN, "kernel")
        self.code, self._finalized = code, False

    def add_llvm_module(self, module: binding.ModuleRef) -> None:
        module.data_layout = _CODEGEN._data_layout
        self.code.include(as_code(module, _MACHINE))

    def add_linking_library(self, library: Any) -> None:
        self.code.include(library.code if isinstance(library, _Library) else _code_in(library))

    def finalize(self) -> None:
        pass

    def _get_module_for_linking(self) -> binding.ModuleRef:
        """For a caller that Numba compiles in its own way, such as a user's policy."""
        _load(self.code)
        return linked(self.code)

    def get_pointer_to_function(self, name: str) -> int:
        _load(self.code)
        return int(_ENGINE.get_function_address(name))


@cache
def _code_in(library: Any) -> Code:
    return as_code(library._get_module_for_linking().clone(), _MACHINE)


_loaded: set[str] = set()


def _load(code: Code) -> None:
    runtime.rtsys.initialize(_TARGET)
    for symbol, machine_code in code.objects.items():
        if symbol not in _loaded:
            _ENGINE.add_object_file(binding.ObjectFileRef.from_data(machine_code))
            _ENGINE.finalize_object()
            _loaded.add(symbol)


class Dispatcher(registry.CPUDispatcher):
    """A function that Python and compiled code can both call. A subclass says where its builds come from."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self._callees: dict[tuple[Any, ...], Build] = {}

    def build_for_python(self, args: tuple[Any, ...]) -> Build:
        raise NotImplementedError

    def build_for_callers(self, args: tuple[Any, ...]) -> Build:
        raise NotImplementedError

    def translate(self, args: tuple[Any, ...], returns: Any = None, *, for_python: bool = False) -> Build:
        """Infer the function's types and turn it into bitcode."""
        flags, library = compiler.Flags(), _Library(Code())
        self.targetdescr.options.parse_as_flags(flags, self.targetoptions | {"no_cpython_wrapper": not for_python})
        flags.no_compile = True
        with self._compiling_counter:
            result = compiler.compile_extra(self.typingctx, _TARGET, self.py_func, args, returns, flags, {}, library)
        result.fndesc.typemap = result.fndesc.calltypes = None  # large, and of no more use
        return Build(result.signature, library.code, result.fndesc, result.environment if for_python else None)

    @global_compiler_lock
    def compile(self, signature: Any) -> Any:
        """Numba calls this when Python calls the function with new types."""
        args = tuple(sigutils.normalize_signature(signature)[0])
        if args not in self.overloads:
            build = self.build_for_python(args)
            function = _TARGET.get_executable(_Library(build.code), build.descriptor, build.environment)
            self.add_overload(
                compiler.compile_result(signature=build.signature, entry_point=function, objectmode=False)
            )
        return self.overloads[args].entry_point

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba calls this when it meets a call of the function in code that it is compiling."""
        parameters, args = self.fold_argument_types(args, kws)
        if args not in self._callees:
            build = self._callees[args] = self.build_for_callers(args)
            _TARGET.insert_user_function(build, build.descriptor, [_Library(build.code)])
        template = typing.make_concrete_template(self.__name__, self.__name__, [self._callees[args].signature])
        return template, parameters, args, {}

    def get_overload(self, args: Any) -> Build:
        return self._callees[tuple(args)]


def with_machine_code(build: Build, vectorise: bool) -> Build:
    names = build.descriptor
    symbols = [names.llvm_cpython_wrapper_name, names.env_name] if build.environment else [names.mangled_name]
    return Build(build.signature, compiled(build.code, symbols, _MACHINE, vectorise), names, build.environment)


def address_in(build: Build) -> int:
    return _Library(build.code).get_pointer_to_function(build.descriptor.mangled_name)


def redirect_calls(declared: Callable[..., Any], choose: Callable[[tuple[Any, ...]], Any]) -> None:
    """Make compiled code that calls `declared` call the kernel that `choose` gives for the arguments' types.

    Numba's public `overload` would add a go-between function, one more to compile and optimise.
    """

    class Typing(AbstractTemplate):
        key = declared

        def generic(self, args: Any, kws: Any) -> Any:
            return types.Dispatcher(choose(args)).get_call_type(self.context, args, kws)

    @lower_builtin(declared, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_function(types.Dispatcher(choose(signature.args)), signature)(builder, args)

    infer_global(declared, types.Function(Typing))


def call_address(context: Any, builder: Any, address: Any, returns: Any, kinds: Any, args: Any) -> Any:
    """In an intrinsic, call compiled code as Numba itself would, so that what it raises reaches Python."""
    function = builder.inttoptr(address, context.call_conv.get_function_type(returns, kinds).as_pointer())
    status, result = context.call_conv.call_function(builder, function, returns, kinds, args)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


def users_address(function: Any, signature: Any) -> int:
    if signature.args not in function.overloads:
        # Numba remarks on any two records of parameters that begin alike.
        with warnings.catch_warnings(action="ignore", category=NumbaExperimentalFeatureWarning):
            function.compile(signature)
    result = function.overloads[signature.args]
    return int(result.library.get_pointer_to_function(result.fndesc.mangled_name))
