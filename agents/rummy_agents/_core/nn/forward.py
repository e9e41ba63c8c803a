"""The forward pass in play. It reads a network's widths and addresses as data, so one compilation serves them all."""

import numpy as np
from numba import carray

from rummy_agents._core.nn.products import add_sizes, floats_at, rows_product, sparse_product
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, struct

ACTIVATIONS = ("relu", "tanh", "elu", "leakyrelu")
RELU, TANH, ELU, LEAKY_RELU = range(len(ACTIVATIONS))
MAX_LAYERS = 16

NETWORK = struct(
    depth=np.int64,  # the number of layers
    activation=np.int64,
    widest=np.int64,  # of the layers
    widths=(np.int64, MAX_LAYERS + 1),  # of the inputs, and then of each layer
    addresses=(np.int64, MAX_LAYERS),
)


@kernel
def weights_of(network: Struct, layer: int) -> np.ndarray:
    """A row for each of the layer's inputs, and then its biases."""
    return carray(floats_at(network.addresses[layer]), (network.widths[layer] + 1, network.widths[layer + 1]))


@kernel
def _floor(network: Struct, layer: int) -> float:
    """The products apply ReLU themselves."""
    return 0.0 if network.activation == RELU and layer < network.depth - 1 else -np.inf


@kernel
def _bend(network: Struct, layer: int, units: np.ndarray) -> None:
    """Apply any other activation to a hidden layer."""
    for row in range(len(units) if network.activation != RELU and layer < network.depth - 1 else 0):
        for at in range(network.widths[layer + 1]):
            unit = units[row, at]
            if network.activation == TANH:
                units[row, at] = np.tanh(unit)
            elif unit < 0:
                units[row, at] = np.expm1(unit) if network.activation == ELU else unit / 100


@linked_kernel
def _lone_row(inputs: np.ndarray, weights: np.ndarray, start: np.ndarray, out: np.ndarray, floor: float) -> None:
    """Most inputs are zero, and cost nothing."""
    chosen, count = np.empty(len(inputs), np.int32), 0
    for at in range(len(inputs)):
        chosen[count] = at
        count += inputs[at] != 0
    sparse_product(chosen[:count], inputs, weights, start, out, floor)


@linked_kernel
def _many_rows(inputs: np.ndarray, weights: np.ndarray, start: np.ndarray, out: np.ndarray, floor: float) -> None:
    """The positions of one decision are alike, so many inputs are zero in them all."""
    sizes, count = np.zeros(len(weights), np.float32), 0
    for row in range(len(inputs)):
        add_sizes(inputs[row], sizes)
    chosen = sizes.view(np.int32)  # each place is read before it is written
    for at in range(len(sizes)):
        is_used, chosen[count] = chosen[at] != 0, at
        count += is_used
    rows_product(chosen[:count], inputs, weights, start, out, floor)


@linked_kernel
def forward(network: Struct, layers: tuple[int, int], shared: np.ndarray, inputs: np.ndarray, out: np.ndarray) -> None:
    """Take each row of `inputs` through a range of layers, into that row of `out`, which may have spare columns.

    Args:
        shared: further inputs that are the same for every row, and so are multiplied out once. They come first among
            the network's inputs, and those in `inputs` come last. Any in between count as zero, and spare
            columns of `inputs` are left out.
    """
    first, stop = layers
    room = np.empty((2, len(inputs) + 1, network.widest), np.float32)  # layers take turns to write to each half
    for layer in range(first, stop):
        weights, target = weights_of(network, layer), out if layer == stop - 1 else room[layer % 2, :-1]
        start, terms = weights[-1], min(inputs.shape[1], network.widths[layer] - len(shared) * (layer == first))
        if layer == first and len(shared):
            start = room[0, -1]
            _lone_row(shared, weights, weights[-1], start, -np.inf)
        if len(inputs) == 1:
            _lone_row(inputs[0, :terms], weights[-1 - terms : -1], start, target[0], _floor(network, layer))
        else:
            _many_rows(inputs, weights[-1 - terms : -1], start, target, _floor(network, layer))
        inputs = target[: len(inputs)]
        _bend(network, layer, inputs)


@linked_kernel
def forward_from_ones(network: Struct, ones: np.ndarray, out: np.ndarray) -> None:
    """As `forward` through every layer, where each row lists the inputs that are 1 and all the others are 0."""
    weights, units = weights_of(network, 0), np.empty((len(ones), network.widths[1]), np.float32)
    for row in range(len(ones)):
        sparse_product(ones[row], None, weights, weights[-1], units[row], _floor(network, 0))
    _bend(network, 0, units)
    forward(network, (1, network.depth), weights[-1, :0], units, out)
