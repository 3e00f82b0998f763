"""The constants of evidence, as `python -m benchmarks.verdicts --write` fits them."""

from hwfast.decisions.evidence import Calibration

CALIBRATIONS = {
    "allograph": Calibration(
        absolute=(
            15.704,
            -1.708,
            -9.674,
            -2.25,
            -1.205,
            9.845,
            3.143,
            0.658,
            -1.178,
            -0.656,
            -13.18,
            -11.508,
            7.077,
            -7.643,
        ),
        relative=(-5.954, -2.18, 17.998, 0.516, -3.177, 2.527, 2.249, 1.931, -0.404),
        bar=(1.682, 0.24, 3.664),
        word_noise=41.3,
        tail=1.047,
        unlike=-18.846,
    ),
    "contour": Calibration(
        absolute=(13.738, -5.679, 2.787, 0.255, -1.831, 2.806, -28.074),
        relative=(-5.635, -5.493, 17.414, -0.78, -0.864, 1.782, 3.985, 2.458, -0.548),
        bar=(1.865, 0.256, 1.492),
        word_noise=331.0,
        tail=0.828,
        unlike=-15.606,
    ),
    "word-lvq": Calibration(
        absolute=(2.943, -4.185, 2.236, 0.026, -0.256, 1.236),
        relative=(-2.809, -2.956, 7.519, -0.402, -0.278, 0.323, 1.86, -0.086, -0.395),
        bar=(2.586, 0.053, -0.504),
        word_noise=3.46,
        tail=0.598,
        unlike=-12.499,
    ),
    "word-geometry": Calibration(
        absolute=(2.367, -2.859, 1.21, 0.01, -0.137, 0.45),
        relative=(-3.011, -4.113, 10.792, -1.902, -0.766, 0.303, 1.578, -0.047, -0.36),
        bar=(2.659, 0.043, -0.567),
        word_noise=4.55,
        tail=0.561,
        unlike=-10.673,
    ),
    "fragments": Calibration(
        absolute=(-5.016, -3.944, 2.141, 0.283, -1.118, 1.242),
        relative=(-3.02, -2.509, 10.349, -0.569, 1.346, 1.968, 2.45, 2.597, -0.705),
        bar=(2.37, 0.146, 0.191),
        word_noise=0.109,
        tail=0.588,
        unlike=-11.845,
    ),
}

ANY_METHOD = Calibration(
    absolute=(),
    relative=(-5.259, 6.256, 3.32, 1.593, 4.899, 2.929, 4.003, 1.856, 0.0),
    bar=(4.886, 0.054, 0.0),
    word_noise=1,
    tail=1.443,
    unlike=-57.063,
)
"""For a method of unknown scale. It was fitted on all of the above together."""
