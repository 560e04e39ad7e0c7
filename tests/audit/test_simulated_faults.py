import pytest
from simulator import simulate


@pytest.mark.parametrize("batch", range(6))
def test_faults_change_neither_the_search_nor_its_invariants(batch):
    for schedule in range(50 * batch, 50 * batch + 50):
        simulate(schedule)
