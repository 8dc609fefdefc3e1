import copy

import pytest
import torch

from fairseq_amr.nn.int8_linear import Int8Linear


def outputs_and_gradients(layer, input, target):
    input = input.clone().requires_grad_()
    logits = layer(input)
    torch.nn.functional.cross_entropy(logits.flatten(0, 1), target, reduction="sum").backward()
    return logits, input.grad, layer.weight.grad, layer.bias.grad


@pytest.mark.parametrize("is_output", [False, True])
@pytest.mark.parametrize("rows", [1, 37])
def test_int8_products_give_the_outputs_and_gradients_of_fp32(is_output, rows):
    torch.manual_seed(0)
    exact = torch.nn.Linear(48, 300)
    # As in a trained output layer, most classes are unlikely everywhere.
    exact.bias.data[50:] -= 8
    rounded = Int8Linear(48, 300)
    rounded.load_state_dict(copy.deepcopy(exact.state_dict()))
    rounded.is_output = is_output
    input, target = torch.randn(rows, 1, 48), torch.randint(50, [rows])
    # Compiling would take a minute, and the slow test of training does it.
    with torch.compiler.set_stance("force_eager"):
        pairs = list(
            zip(*(outputs_and_gradients(one, input, target) for one in (exact, rounded)), strict=True)
        )
    assert all((ours - theirs).norm() < 0.08 * theirs.norm() for theirs, ours in pairs)
    assert not torch.equal(*pairs[0])
    assert torch.equal(rounded.eval()(input), exact(input))


@pytest.mark.parametrize("scale", [0, 1e-5])
def test_an_output_layer_trains_when_every_gradient_is_negligible(scale):
    torch.manual_seed(0)
    layer, input, gradient = Int8Linear(48, 300), torch.randn(5, 48), scale * torch.randn(5, 300)
    layer.is_output = True
    with torch.compiler.set_stance("force_eager"):
        layer(input).backward(gradient)
    exact = gradient.T @ input
    assert (layer.weight.grad - exact).norm() <= 0.08 * exact.norm()
