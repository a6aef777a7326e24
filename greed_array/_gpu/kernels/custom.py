"""Turns a user's WGSL into an elementwise operation that is safe to fuse with any other."""

import hashlib
import re
from typing import NamedTuple

from ..._core.dtypes import DType
from ..._core.errors import KernelCompileError
from ..._core.fixed_ops import FixedOp
from ..codegen.expression import Step
from ..codegen.fusion import Fused
from ..codegen.templates import environment, specialise, with_related_types
from ..context import Context

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_BLOCK = re.compile(r"\{[^{}]*\}")
_DECLARED = re.compile(r"\b(?:fn|const|struct|alias)\s+(\w+)")
# These would make a result depend on which elements share a thread or a workgroup, or on the kernel's bindings.
_IMPURE = re.compile(
    r"@\s*\w+|\bvar\s*<\s*(?:private|workgroup|storage|uniform|immediate)|\b(?:override|enable|requires)\b"
    r"|\b(?:\w+Barrier|subgroup[A-Z_]\w*|quad(?:Broadcast|Swap)\w*)\b"
)
# Vulkan defines these for narrower floats only. Given a double they compile, and return garbage.
_SINGLE_ONLY = re.compile(r"(?<![\w.])(?:exp2?|log2?|pow|a?(?:sin|cos|tan)h?|atan2|degrees|radians)(?=\s*\()")
_DOUBLE = re.compile(r"\b(?:f64|float64|complex128)|\dlf\b")
# Guesses at the instructions of an operator, a call and a loop.
_COSTS = {re.compile(r"[-+*/%<>&|^]"): 1, re.compile(r"\w\("): 10, re.compile(r"\b(?:for|while|loop)\b"): 200}


class Source(NamedTuple):
    """What the user wrote."""

    name: str
    parameters: tuple[str, ...]
    code: str
    helpers: str


def operation(gpu: Context, source: Source, generic: DType, inputs: tuple[DType, ...], output: DType) -> FixedOp:
    """The operation, compiled once here so that a mistake never surfaces in a fused kernel. T stands for `generic`."""
    try:
        text, declared = _declarations(source, inputs, output)
        text = specialise(text, {"T": generic}, gpu.traits)
    except (ValueError, OverflowError) as error:
        raise KernelCompileError(f"{source.name}: {error}") from None

    if _DOUBLE.search(text):
        text = _SINGLE_ONLY.sub(lambda call: call[0] if call[0] in declared else f"float64_{call[0]}", text)

    # Several users' functions may meet in one kernel, so each gets names of its own.
    function = "custom_" + hashlib.sha256(text.encode()).hexdigest()[:16]
    text = re.sub(r"(?<![\w.])\w+", lambda word: f"{function}_{word[0]}" if word[0] in declared else word[0], text)
    options = with_related_types({"T": output, "function": function, "inputs": inputs})
    wrapper = specialise(environment().get_template("custom/function.wgsl").render(options), options, gpu.traits)

    cost = sum(each * len(pattern.findall(text)) for pattern, each in _COSTS.items())
    op = FixedOp(source.name, output.kind, cost, small_on_host=False)
    op.typed(inputs, output, function, wrapper + text)
    try:
        call = Step("call", output, signature=op.signature)
        check = gpu.kernel("custom/check", T=output, operand=Fused((call,), (), 0, 1, 1))
        check.launch(1, [gpu.empty((1,), output)])
    except KernelCompileError as error:
        message = str(error).replace(f"{function}_", "")
        raise KernelCompileError(f"{source.name} does not compile with T = {generic}: {message}") from None
    return op


def _declarations(source: Source, inputs: tuple[DType, ...], output: DType) -> tuple[str, set[str]]:
    """The user's function and helpers as one text, and the names that it declares."""
    code, helpers = (_COMMENT.sub(" ", text).strip() for text in (source.code, source.helpers))
    if impure := _IMPURE.search(f"{code}\n{helpers}"):
        raise ValueError(f"an elementwise kernel is a pure function of its operands, and cannot use `{impure[0]}`")
    if "}" in _outermost(code):
        raise ValueError("the code closes a brace that it did not open")
    outermost = _outermost(helpers)
    if re.search(r"\bvar\b", outermost):
        raise ValueError("helpers may declare functions, constants, structs and aliases, but no variables")
    body = code if re.search(r"\breturn\b", code) else f"return {code.removesuffix(';')};"
    parameters = ", ".join(f"{name}: {dtype.name}" for name, dtype in zip(source.parameters, inputs))
    text = f"fn kernel_body({parameters}) -> {output.name} {{\n{body}\n}}\n{helpers}"
    # The linker takes whatever starts a line for a declaration.
    return re.sub(r"(?m)^", " ", text), {"kernel_body", *_DECLARED.findall(outermost)}


def _outermost(text: str) -> str:
    """`text` without what stands in braces."""
    while (shorter := _BLOCK.sub(" ", text)) != text:
        text = shorter
    return text
