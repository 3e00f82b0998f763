import numpy as np

from hwfast.report.word_pairs import best_pairs, shape_words
from hwfast.synthetic import draw_page


def shapes_and_text(writer, number):
    page = draw_page(writer, number)
    return shape_words(page.grey < 150, page.words), page.text.split()


def test_the_best_pairs_are_mostly_the_same_word():
    same = []
    for writer in range(1, 9):
        (first, first_text), (second, second_text) = (shapes_and_text(writer, n) for n in (1, 2))
        same += [first_text[a] == second_text[b] for a, b in best_pairs(first, second, 4)]
    assert np.mean(same) >= 0.8  # chance is about 1 in 90


def test_no_word_is_used_twice():
    shapes, _ = shapes_and_text(1, 1)
    assert sorted(best_pairs(shapes, shapes[:3], 6)) == [(0, 0), (1, 1), (2, 2)]


def test_a_page_with_no_words_has_no_pairs():
    none = shape_words(np.zeros((5, 5), bool), np.empty((0, 4), np.int32))
    assert best_pairs(none, shapes_and_text(1, 1)[0], 6) == []
