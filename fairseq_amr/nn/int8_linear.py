"""A linear layer that trains with int8 matrix products, which a CPU with VNNI does twice as fast as bfloat16.

Weights and gradients stay in fp32. Each factor is rounded just before a product, with one step for each of
its rows or columns. The forward pass rounds as CTranslate2 does when it parses.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

_LEVELS = 127
_SMALLEST = 1e-30
# A subword that is less likely than this at every position of a batch adds next to nothing to the gradient.
_NEGLIGIBLE = 2**-11


class Int8Linear(nn.Linear):
    """A linear layer that trains in int8. An ``is_output`` layer skips negligible logit gradients."""

    is_output = False

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not input.is_cpu:
            return super().forward(input)
        bias = input.new_zeros(self.out_features) if self.bias is None else self.bias
        return int8_linear(input, self.weight, bias, self.is_output)


def int8_linear(input: Tensor, weight: Tensor, bias: Tensor, is_output: bool = False) -> Tensor:
    rows = input.reshape(-1, input.size(-1))
    return _Product.apply(rows, weight, bias, is_output).view(*input.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, input: Tensor, weight: Tensor, bias: Tensor, is_output: bool) -> Tensor:
        rows, row_steps = _fused(_quantize_rows)(input.detach())
        weight, weight_steps = _fused(_quantize_rows)(weight.detach())
        if any(context.needs_input_grad):
            context.save_for_backward(*_fused(_quantize_columns)(input.detach()), weight, weight_steps)
        context.is_output = is_output
        return _fused(_dequantize_plus)(torch._int_mm(rows, weight.T), row_steps, weight_steps, bias.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        input, input_steps, weight, weight_steps = context.saved_tensors
        shape, gradient = weight.shape, gradient.contiguous()
        bias_gradient = gradient.sum(0)
        if context.is_output:
            kept = (_fused(_largest_of_columns)(gradient) > _NEGLIGIBLE).nonzero()[:, 0]
            # A batch that is fully learnt, or one whose loss fairseq zeroes, has no column that stands out.
            kept = kept if len(kept) > 1 else torch.arange(len(weight))
            gradient, weight, weight_steps = gradient.index_select(1, kept), weight[kept], weight_steps[kept]
        rows, row_steps = _fused(_quantize_weighted_rows)(gradient, weight_steps)
        input_gradient = torch._int_mm(rows, weight) * row_steps[:, None]
        columns, column_steps = _fused(_quantize_columns)(gradient)
        weight_gradient = _fused(_dequantize)(torch._int_mm(columns.T, input), column_steps, input_steps)
        if context.is_output:
            weight_gradient = weight_gradient.new_zeros(shape).index_copy_(0, kept, weight_gradient)
        return input_gradient, weight_gradient, bias_gradient, None


@cache
def _fused(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile ``function``, since unfused quantisation would cost more than int8 products save."""
    return torch.compile(function, dynamic=True)


def _largest_of_columns(matrix: Tensor) -> Tensor:
    return matrix.abs().amax(0)


def _quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    steps = matrix.abs().amax(1).clamp(min=_SMALLEST) / _LEVELS
    return (matrix * steps.reciprocal()[:, None]).round().to(torch.int8), steps


def _quantize_weighted_rows(matrix: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    return _quantize_rows(matrix * weights)


def _quantize_columns(matrix: Tensor) -> tuple[Tensor, Tensor]:
    steps = _largest_of_columns(matrix).clamp(min=_SMALLEST) / _LEVELS
    return (matrix * steps.reciprocal()).round().to(torch.int8), steps


def _dequantize(sums: Tensor, row_steps: Tensor, column_steps: Tensor) -> Tensor:
    return sums * row_steps[:, None] * column_steps


def _dequantize_plus(sums: Tensor, row_steps: Tensor, column_steps: Tensor, bias: Tensor) -> Tensor:
    return _dequantize(sums, row_steps, column_steps) + bias
