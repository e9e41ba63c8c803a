"""The one network: its compiled forward pass, its backward pass and its optimiser."""

import copy
import pickle
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array

from rummy_agents._core.nn.forward import forward, forward_from_ones
from rummy_agents._core.nn.network import Network
from rummy_agents._core.nn.optimiser import Optimiser

ACTIVATIONS = {
    "relu": lambda sums: np.maximum(sums, 0),
    "tanh": np.tanh,
    "elu": lambda sums: np.where(sums > 0, sums, np.expm1(np.minimum(sums, 0))),
    "leakyrelu": lambda sums: np.where(sums > 0, sums, sums / 100),
}
NOTHING = np.zeros(0, np.float32)


def any_network(widths, rng, activation="relu"):
    return Network([rng.normal(0, inputs**-0.5, (inputs + 1, width)) for inputs, width in pairwise(widths)], activation)


def by_numpy(network, units):
    for layer in network.layers:
        sums = units @ layer[:-1].astype(float) + layer[-1]
        units = ACTIVATIONS[network.activation](sums)
    return sums


def compiled(network, shared, inputs):
    """The output has a spare row and a spare column, which must be left alone."""
    out = np.full((len(inputs) + 1, network.widths[-1] + 1), np.nan, np.float32)
    forward(network.record[()], (0, len(network.layers)), shared, np.ascontiguousarray(inputs), out)
    assert np.isnan(out[-1]).all()
    assert np.isnan(out[:, -1]).all()
    return out[:-1, :-1]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("widths", [(9, 3), (20, 96, 4), (30, 117, 1, 53, 16)])
def test_the_compiled_pass_agrees_with_numpy_at_any_widths(widths, activation):
    rng = np.random.default_rng(0)
    network = any_network(widths, rng, activation)
    for rows in (1, 2, 3, 7):
        inputs = (rng.normal(size=(rows, widths[0])) * (rng.random((rows, widths[0])) < 0.6)).astype(np.float32)
        inputs[:, :4], inputs[:, 4:6] = inputs[0, :4], 0
        assert compiled(network, NOTHING, inputs) == pytest.approx(by_numpy(network, inputs), abs=1e-5)
        assert compiled(network, inputs[0, :4], inputs[:, 6:]).tolist() == compiled(network, NOTHING, inputs).tolist()


def test_a_rows_value_does_not_depend_on_the_rows_beside_it():
    rng = np.random.default_rng(0)
    network, inputs = any_network((40, 117, 16), rng), rng.normal(size=(5, 40)).astype(np.float32)
    alone = [compiled(network, NOTHING, row[None])[0].tolist() for row in inputs]
    assert compiled(network, NOTHING, inputs).tolist() == alone


def test_inputs_can_be_given_as_the_places_of_their_ones():
    rng = np.random.default_rng(0)
    network, ones = any_network((50, 21, 4), rng), np.array([[0, 7, 49], [3, 4, 5]], np.int32)
    forward_from_ones(network.record[()], ones, out := np.empty((2, 4), np.float32))
    assert out == pytest.approx(by_numpy(network, np.eye(50)[ones].sum(axis=1)), abs=1e-5)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda network: pickle.loads(pickle.dumps(network))])
def test_a_copy_plays_by_its_own_weights(copied):
    network, inputs = any_network((5, 4, 2), np.random.default_rng(0)), np.ones((2, 5), np.float32)
    twin, before = copied(network), compiled(network, NOTHING, inputs)
    network.layers[-1][:] = 0
    assert compiled(twin, NOTHING, inputs).tolist() == before.tolist() != compiled(network, NOTHING, inputs).tolist()


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_the_backward_pass_agrees_with_finite_differences(form):
    rng, step = np.random.default_rng(0), 1e-6
    network = any_network((6, 7, 5, 3), rng)
    network.layers = [layer.astype(float) for layer in network.layers]  # float32 is too coarse for so small a step
    inputs, targets = rng.normal(size=(8, 6)) * (rng.random((8, 6)) < 0.6), rng.normal(size=(8, 3))

    def loss():
        return ((by_numpy(network, inputs) - targets) ** 2).sum() / 2

    activities = network.activities(form(inputs))
    for layer, gradient in zip(network.layers, network.gradients(activities, activities[-1] - targets), strict=True):
        differences, before = np.empty_like(layer), loss()
        for place in np.ndindex(layer.shape):
            layer[place] += step
            differences[place] = (loss() - before) / step
            layer[place] -= step
        assert gradient == pytest.approx(differences, abs=1e-4)
        assert abs(differences).max() > 0.1


@pytest.mark.parametrize("inputs", [8, 1_200])  # the wider layer gets plain Adam
def test_the_optimiser_fits_a_function_that_is_not_linear(inputs):
    rng = np.random.default_rng(0)
    optimiser, batch = Optimiser(Network.random((inputs, 16, 1), rng)), np.zeros((64, inputs), np.float32)
    for _ in range(300):
        batch[:, :2] = rng.normal(size=(64, 2))
        activities = optimiser.network.activities(batch)
        errors = activities[-1] - abs(batch[:, :1] - batch[:, 1:2])
        optimiser.descend(activities, errors / 64, 0.01)
    assert np.mean(errors**2) < 0.02  # the best line leaves 0.7
