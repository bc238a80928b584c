"""Writes x86-64 stubs for a shared library's functions. See lazy_library.gni.

Usage: lazy_stubs.py NM LIBRARY OUTPUT [PREPARE]
"""

import subprocess
import sys
from pathlib import Path

# With sections of its own, a stub that nothing calls is dropped. Its slot starts as zero, so that
# start-up has nothing to relocate. %r10 and %r11 carry no arguments.
STUB = """
.section .text.{name},"ax",@progbits
.globl {name}
.hidden {name}
.type {name},@function
{name}:
  mov .Lslot.{name}(%rip), %r11
  test %r11, %r11
  jz 1f
  jmp *%r11
1:
  lea .Lslot.{name}(%rip), %r11
  lea 2f(%rip), %r10
  jmp .Lbind
2:
  .asciz "{name}"
.section .bss.{name},"aw",@nobits
.balign 8
.Lslot.{name}:
  .zero 8
"""

# Fills the slot at %r11 with the function named at %r10, and goes on to it. Threads that race here
# store the same address. Seven pushes leave the stack aligned.
BIND = """
.section .text.bind,"ax",@progbits
.Lbind:
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
  push %\\register
  .endr
  sub $144, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\\n, 16*\\n(%rsp)
  .endr
  mov %r11, 128(%rsp)
  lea 1f(%rip), %rdi
  mov %r10, %rsi
  {load_prepare}
  call GyreBindLazily
  mov 128(%rsp), %r11
  mov %rax, (%r11)
  mov %rax, %r11
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16*\\n(%rsp), %xmm\\n
  .endr
  add $144, %rsp
  .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
  pop %\\register
  .endr
  jmp *%r11
1:
  .asciz "{library}"
.section .note.GNU-stack,"",@progbits
"""


def list_functions(nm: str, library: str) -> list[str]:
    command = [nm, "--dynamic", "--defined-only", "--format=posix", library]
    rows = map(str.split, subprocess.check_output(command, text=True).splitlines())
    names = {name.partition("@")[0] for name, kind, *_ in rows if kind == "T"}
    return sorted(name for name in names if not name.startswith("_"))


def write_stubs(nm: str, library: str, output: str, prepare: str = "") -> None:
    stubs = "".join(STUB.format(name=name) for name in list_functions(nm, library))
    load_prepare = f"lea {prepare}(%rip), %rdx" if prepare else "xor %edx, %edx"
    bind = BIND.format(library=Path(library).name, load_prepare=load_prepare)
    Path(output).write_text(stubs + bind, encoding="utf-8")


if __name__ == "__main__":
    write_stubs(*sys.argv[1:])
