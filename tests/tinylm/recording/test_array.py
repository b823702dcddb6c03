"""A recorded array behaves as an array, and its record cannot be changed afterwards."""

import numpy as np
import pytest

from tinylm.recording import Cell, Recorded, explain, gradients, named, source


@pytest.fixture
def x():
    return source(np.array([[1.0, 5.0, 3.0], [4.0, 2.0, 6.0]]), "x", "weight")


def test_it_reads_like_an_array(x):
    assert (x.shape, x.ndim, x.size, x.dtype, len(x)) == ((2, 3), 2, 6, np.float64, 2)
    assert [row.tolist() for row in x] == [[1, 5, 3], [4, 2, 6]]
    assert (float(x[0, 1]), int(x[0, 1]), f"{x[0, 1]:.1f}", bool(x[0, 0] - 1)) == (5.0, 5, "5.0", False)
    assert type(np.asarray(x)) is np.ndarray
    assert not hasattr(x, "softmax")


def test_truth_values_and_indices_are_plain(x):
    for result, expected in [(x[0] > 2, [0, 1, 1]), (x.argmax(-1), [1, 2]), (np.argsort(x[0]), [0, 2, 1])]:
        assert type(result) is np.ndarray
        assert result.tolist() == expected


def test_a_wrong_shape_gets_numpys_own_error(x):
    with pytest.raises(ValueError, match="mismatch in its core dimension"):
        x @ x


def test_writing_changes_the_array_but_not_what_was_made_from_it(x):
    y = x * 2
    z = y + 1
    y[0] = 0
    y += 100
    assert np.asarray(y)[:, 0].tolist() == [100, 108]
    assert explain(Cell(z, (0, 0))).operands[0].value == 2


def test_a_plain_total_becomes_recorded(x):
    total = np.ones(3)
    for row in x:
        total += row
    assert isinstance(total, Recorded)
    assert total.tolist() == [6, 8, 10]
    assert explain(explain(Cell(total, (0,))).operands[0]).evaluate() == 2


def test_changing_a_plain_operand_later_leaves_the_record_alone(x):
    scale, rows, mask = np.full(3, 2.0), np.array([1]), np.ones(3, bool)
    result = np.where(mask, x[rows] * scale, 0)
    scale[:], rows[:], mask[:] = 0, 0, False
    assert gradients(result.sum(), [x])[0].tolist() == [[0, 0, 0], [2, 2, 2]]


@pytest.mark.parametrize(
    "write", [lambda x: np.asarray(x).fill(0), lambda x: x.sort(), lambda x: np.add.at(x, (0, 0), 1)]
)
def test_writes_that_would_go_unrecorded_are_refused(x, write):
    with pytest.raises(ValueError, match="read-only"):
        write(x)


def test_a_subclass_of_ndarray_does_every_product_forwards_and_backwards():
    products = []

    class Counting(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *args, **options):
            products.append(ufunc is np.matmul)
            return np.asarray(getattr(ufunc, method)(*map(np.asarray, args), **options)).view(Counting)

    a, b = (source(np.ones((2, 2)).view(Counting), name, "weight") for name in "ab")
    gradients((named("hidden", a @ b).mT @ np.eye(2)).sum(), [a, b])
    assert sum(products) == 5  # two forwards, and three backwards: the constant needs no gradient
