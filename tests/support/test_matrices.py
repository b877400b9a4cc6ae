import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from cdlang.support.matrices import product


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_a_product_is_the_same_on_any_number_of_cores_and_leaves_that_number_alone():
    left, right = np.random.default_rng(0).random((2, 500, 500), np.float32)
    with threadpool_limits(1):
        alone = left @ right
    with threadpool_limits(2):
        before = blas_threads()
        assert np.array_equal(product(left, right), alone)
        assert blas_threads() == before
