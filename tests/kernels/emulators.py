"""Running one call of the int8 product on this CPU, or on an emulated one: ARM under QEMU, and VNNI under Bochs."""

import ctypes
import re
import subprocess
from functools import cache

import numpy as np
from llvmlite import binding, ir

from ccgpipe.kernels.products import CODES_AT, GROUP, product_function, rounding_function

ARM_START = """
.globl _start
_start: bl run
    mov x0, #1; ldr x1, =out; ldr x2, =OUT_BYTES; mov x8, #64; svc #0
    mov x0, #0; mov x8, #93; svc #0
"""
# A ROM that enters long mode, turns the vector registers on, and sends `out` to Bochs's console in hexadecimal.
X86_START = """
.section .boot, "ax"
.code16
boot: cli
    movl $0x2003, 0x1000; movl $0x3003, 0x2000; movl $0x83, 0x3000  # page tables for the first 2 MB
    movl $0x4003, 0x2018; movl $0xffe00083, 0x4ff8  # and for the last, where this is
    mov $0x1000, %eax; mov %eax, %cr3
    mov $0x40620, %eax; mov %eax, %cr4
    mov $0xc0000080, %ecx; rdmsr; or $0x100, %eax; wrmsr
    lgdtl %cs:pointer - boot
    mov $0x80000033, %eax; mov %eax, %cr0
    ljmpl $8, $_start
table: .quad 0, 0x00209b0000000000
pointer: .word 15; .long 0xffff0000 + table - boot
.org 0xfff0
    jmp boot
.org 0x10000
.text
.code64
.globl _start
_start: mov $0x80000, %esp
    mov $0xd, %eax; xor %ecx, %ecx; cpuid; and $0xe7, %eax; xor %ecx, %ecx; xor %edx, %edx; xsetbv
    call run
    mov $out, %esi; mov $OUT_BYTES, %ecx; mov $digits, %ebx
    mov $'<', %al; out %al, $0xe9
1:  mov (%rsi), %al; shr $4, %al; xlat; out %al, $0xe9
    lodsb; and $15, %al; xlat; out %al, $0xe9
    loop 1b
    mov $'>', %al; out %al, $0xe9
    mov $shutdown, %esi; mov $8, %ecx; mov $0x8900, %dx; rep outsb
    hlt
digits: .ascii "0123456789abcdef"
shutdown: .ascii "Shutdown"
"""
BOCHS_SETTINGS = """
cpu: model={cpu}, reset_on_triple_fault=0
romimage: file=rom
vgaromimage: file=blank
optramimage1: file=ram, address=0x100000
display_library: term
port_e9_hack: enabled=1
sound: driver=dummy
speaker: enabled=0
log: log
panic: action=fatal
"""


def program(path, triple, out, inputs, matrix, adds):
    """A module whose function `run` multiplies these arrays, and leaves the result in the global `out`."""
    module = ir.Module()
    module.triple, byte = triple, ir.IntType(8)
    codes, pointers = np.zeros((len(inputs), CODES_AT + inputs.shape[1]), np.uint8), {}
    for name, array in {"out": out, "inputs": inputs, "matrix": matrix, "codes": codes}.items():
        variable = ir.GlobalVariable(module, ir.ArrayType(byte, array.nbytes), name)
        variable.initializer = variable.value_type(bytearray(array.tobytes()))
        pointers[name] = variable.bitcast(byte.as_pointer())
    builder = ir.IRBuilder(ir.Function(module, ir.FunctionType(ir.VoidType(), []), "run").append_basic_block())
    rounding = codes.strides[0], inputs.strides[0], len(inputs), inputs.shape[1] // GROUP
    product = out.strides[0], codes.strides[0], len(inputs), *matrix.shape[:2], int(adds)
    for function, names, numbers in (
        (rounding_function, ("codes", "inputs"), rounding),
        (product_function, ("out", "codes", "matrix"), product),
    ):
        builder.call(function(module, path), [*map(pointers.get, names), *map(ir.IntType(64), numbers)])
    builder.ret_void()
    return binding.parse_assembly(str(module))


def optimised(module, features, **options):
    """Optimise the module for a CPU with these features, and return LLVM's machine for that."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    flags = ",".join(f"+{feature}" for feature in features)
    machine = binding.Target.from_triple(module.triple).create_target_machine(features=flags, opt=3, **options)
    module.data_layout = str(machine.target_data)
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return machine


def run_here(module, features, size):
    with binding.create_mcjit_compiler(module, optimised(module, features, jit=True)) as engine:
        engine.finalize_object()
        ctypes.CFUNCTYPE(None)(engine.get_function_address("run"))()
        return ctypes.string_at(engine.get_global_value_address("out"), size)


def linked(module, features, size, start, folder, prefix, *options):
    """Link the module with a start in assembly language, as `program`. Returns the module's own assembly."""
    machine = optimised(module, features, reloc="static", codemodel="small")
    (folder / "product.o").write_bytes(machine.emit_object(module))
    (folder / "start.s").write_text(start.replace("OUT_BYTES", str(size)))
    subprocess.run([f"{prefix}as", "start.s", "-o", "start.o"], cwd=folder, check=True)
    subprocess.run([f"{prefix}ld", *options, "start.o", "product.o", "-o", "program"], cwd=folder, check=True)
    return machine.emit_assembly(module)


def run_on_arm(module, features, size, folder, cpu):
    assembly = linked(module, features, size, ARM_START, folder, "aarch64-linux-gnu-")
    return subprocess.check_output(["qemu-aarch64", "-cpu", cpu, folder / "program"], timeout=60), assembly


@cache
def bochs_cpus():
    return subprocess.run(["bochs", "--help", "cpu"], capture_output=True, text=True, check=False).stderr.split()


def run_on_bochs(module, features, size, folder, cpu):
    layout = "SECTIONS { .all 0x100000 : { *(.text*) *(.rodata*) *(.data*) *(.bss*) } .boot : { *(.boot) } }"
    (folder / "layout").write_text(layout)
    assembly = linked(
        module, features, size, X86_START, folder, "", "-T", "layout", "-znoexecstack", "--no-warn-rwx-segments"
    )
    for section, image in ((".boot", "rom"), (".all", "ram")):
        subprocess.run(["objcopy", "-O", "binary", "-j", section, "program", image], cwd=folder, check=True)
    (folder / "blank").write_bytes(bytes(512))
    (folder / "settings").write_text(BOCHS_SETTINGS.format(cpu=cpu))
    command = ["env", "TERM=dumb", "bochs", "-q", "-f", "settings"]
    ran = subprocess.run(command, cwd=folder, input=b"continue\n", capture_output=True, timeout=120, check=False)
    printed = re.search(rb"<([0-9a-f]+)>", ran.stdout)
    assert printed, ran.stderr[-1000:]
    return bytes.fromhex(printed[1].decode()), assembly
