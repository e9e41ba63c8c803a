"""Turning functions into machine code with LLVM.

Left alone, Numba optimises each function and makes machine code for it, then does both again in every caller. Here a
function stays as bitcode, LLVM's portable form, until something is to be run. Then it is compiled once with all that
it calls.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from llvmlite import binding

_PRIVATE = (binding.Linkage.internal, binding.Linkage.private)


@dataclass
class Code:
    """A function with everything that it calls.

    Attributes:
        bitcode: the modules that are still to be compiled, as an ordered set.
        objects: machine code, by the symbol that it defines. An object comes after those that it calls.
    """

    bitcode: dict[bytes, None] = field(default_factory=dict)
    objects: dict[str, bytes] = field(default_factory=dict)

    def include(self, other: "Code") -> None:
        self.bitcode |= other.bitcode
        self.objects |= other.objects


def _definitions(module: binding.ModuleRef) -> list[binding.ValueRef]:
    values = (*module.functions, *module.global_variables)
    return [value for value in values if not value.is_declaration and value.linkage not in _PRIVATE]


def _passes(machine: binding.TargetMachine, level: int, vectorise: bool = False) -> binding.PassBuilder:
    options = binding.create_pipeline_tuning_options(level)
    options.loop_vectorization, options.slp_vectorization = vectorise, False
    return binding.create_pass_builder(machine, options)


def as_code(module: binding.ModuleRef, machine: binding.TargetMachine) -> Code:
    """A module, tidied to a fraction of its size, in a form that can be linked with others that overlap it."""
    tidy = binding.create_new_module_pass_manager()
    tidy.add_sroa_pass()
    tidy.add_instruction_combine_pass()
    tidy.add_simplify_cfg_pass()
    tidy.add_refprune_pass()
    tidy.run(module, _passes(machine, 0))
    for value in _definitions(module):
        if value.linkage != binding.Linkage.common:
            value.linkage = "weak_odr"
    return Code({module.as_bitcode(): None})


def linked(code: Code) -> binding.ModuleRef:
    """The bitcode as one module, from which a caller's module takes what it uses."""
    module, *others = map(binding.parse_bitcode, code.bitcode) if code.bitcode else [binding.parse_assembly("")]
    for other in others:
        module.link_in(other)
    for value in _definitions(module):
        if value.linkage != binding.Linkage.common:
            value.linkage = "linkonce_odr"
    return module


def compiled(code: Code, symbols: Collection[str], machine: binding.TargetMachine, vectorise: bool) -> Code:
    """The bitcode as one more object, which exports these symbols and is named for the first."""
    module = linked(code)
    for value in _definitions(module):
        if value.name not in symbols:
            # An "internal" copy would keep its name, and be taken for the function by a user's code that calls it.
            value.linkage = "private"
        elif value.linkage != binding.Linkage.common:
            value.linkage = "external"
    for level in (1, 3):  # the first round inlines, so that the second meets loops that no longer count references
        passes = _passes(machine, level, vectorise and level == 3)
        manager = passes.getModulePassManager()
        manager.add_refprune_pass()  # drops needless counting of references to arrays
        manager.run(module, passes)
    return Code(objects=code.objects | {next(iter(symbols)): machine.emit_object(module)})
