import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hwfast.report.charts import Distributions

SCORE = st.integers(-2000, 2000).map(lambda number: number / 64)


@given(st.lists(SCORE), st.lists(SCORE), SCORE)
def test_a_mark_counts_the_scores_beyond_it_and_lies_on_the_chart(same, different, score):
    chart = Distributions(np.float32(same), np.float32(different)).chart([("A", score)])
    (mark,) = chart.marks
    assert mark.different_as_high == sum(other >= score for other in different)
    assert mark.same_as_low == sum(other <= score for other in same)
    assert 0 < mark.position < 100
    (first, low), *_, (last, high) = ((place, float(text)) for place, text in chart.ticks)
    assert abs(first + (last - first) * (score - low) / (high - low) - mark.position) < 0.1
