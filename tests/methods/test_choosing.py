"""Methods and their options are given in one way, and a user's own method works everywhere."""

from dataclasses import dataclass

import numpy as np
import pytest
from click.testing import CliRunner

import hwfast
from hwfast.cli import main
from hwfast.errors import GalleryError
from hwfast.matching import templates
from hwfast.methods import METHOD_NAMES, Method, make_method, make_methods
from hwfast.methods.allograph import Allograph
from hwfast.methods.contour import Contour
from hwfast.methods.fragments import Fragments
from tests.gallery.world import world  # noqa: F401


@dataclass(frozen=True, kw_only=True)
class Coarse(Method):
    """The least that a method can be: its description is its embedding."""

    name = "coarse"
    step: int = 2

    def describe(self, page):
        return Contour().summarise(Contour().describe(page))[:: self.step].astype(np.float64)

    def summarise(self, description):
        return description


class NearestMean(Contour):
    """With a classifier of its own, and no name."""

    def fit(self, descriptions, writers):
        vectors = self.embeddings(descriptions).vectors()
        return {"means": np.stack([vectors[writers == w].mean(0) for w in np.unique(writers)])}

    def score(self, model, descriptions):
        vectors = self.embeddings(descriptions).vectors()
        return -np.linalg.norm(vectors[:, None] - model["means"], axis=2)


@pytest.fixture(scope="module")
def pages(world):  # noqa: F811
    return list(map(hwfast.read_page, world.files)), world.writers


@pytest.mark.parametrize("method", [Coarse(step=3), NearestMean()], ids=repr)
def test_a_user_s_method_works_everywhere(method, pages, world, tmp_path):  # noqa: F811
    with hwfast.Gallery(tmp_path / "g.db", method) as gallery:
        gallery.enroll(*pages)
    with hwfast.Gallery(tmp_path / "g.db", type(method)) as gallery:
        assert gallery.method == method
        found = gallery.identify(world.queries, jobs=2)
        assert [one.writer for one in found] == world.query_writers
        assert gallery.verify(*world.queries[:2]).log10_likelihood_ratio > 0
        assert gallery.search(world.queries[0])[0].matches[0].writer == "writer-01"
        assert gallery.cluster(world.queries[:2])[0].group == "writer-01"
        hwfast.write_report(tmp_path / "report.html", found[:1], gallery=gallery)
    model = hwfast.WriterIdentifier(method).fit(*pages)
    assert model.predict(world.queries).tolist() == world.query_writers
    assert hwfast.evaluate(*pages, method, protocol="first-page")[0].top1 > 0.9


def test_without_its_method_a_gallery_can_be_managed_but_not_asked(pages, tmp_path):
    with hwfast.Gallery(path := tmp_path / "g.db", Coarse) as gallery:
        gallery.enroll(*(some[:24:2] for some in pages))
        assert gallery.verify(*pages[0][-2:]).log10_likelihood_ratio > 0
    with hwfast.Gallery(path) as gallery:
        assert gallery.remove("writer-01") == 1
        with pytest.raises(GalleryError, match="made with coarse, which is not a method of"):
            gallery.identify(pages[0][0])
    assert "11 writers" in CliRunner().invoke(main, ["gallery", "list", "-g", str(path)]).output
    with pytest.raises(GalleryError, match="made with step=2, not step=3"):
        hwfast.Gallery(path, Coarse(step=3))


def test_a_user_s_method_cannot_pass_for_one_of_ours():
    class Impostor(Contour):
        name = "contour"

    with pytest.raises(ValueError, match="needs a name of its own"):
        make_method(Impostor())


def test_every_interface_takes_options_in_the_same_ways(pages, tmp_path):
    wanted = Fragments(**Fragments.presets["paper"] | {"shapes": 3, "standard_pen": True})
    options, few = {"shapes": 3, "standard_pen": True}, (pages[0][:3], pages[1][:3])
    ways = [
        ("fragments", {"options": options, "preset": "paper"}),
        ("fragments", {"options": options | {"preset": "paper"}}),
        (wanted, {}),
    ]
    descriptor = wanted.summarise(wanted.describe(few[0][0]))
    for method, way in ways:
        assert make_method(method, **way) == wanted
        assert hwfast.Gallery(tmp_path / "g.db", method, **way).method == wanted
        assert hwfast.WriterIdentifier(method, **way).fit(*few).method_ == wanted
        assert hwfast.evaluate(*few, method, protocol="first-page", **way)[0].method == wanted
        assert len(hwfast.cluster(few[0], method, **way)) == 3
        (extracted,) = hwfast.extract(few[0][0], method=method, **way)
        transformed = hwfast.PageDescriptors(method, **way).transform(few[0][:1])
        np.testing.assert_array_equal(
            [*extracted.table["descriptor"], *transformed], [descriptor] * 2
        )


def test_a_preset_goes_to_the_methods_that_have_one():
    allograph, contour, *published = make_methods(METHOD_NAMES, {"seed": 1}, "paper")
    assert (allograph, contour) == (Allograph(seed=1), Contour(seed=1))
    assert published == [make_method(name, preset="paper", seed=1) for name in METHOD_NAMES[2:]]


@pytest.mark.parametrize("name", METHOD_NAMES)
def test_options_of_fitting_change_no_description(name, pages):
    others = {"scaling": "none", "vote": "sum", "classifier": "rbf-svm", "measure": "euclidean"}
    others |= {"patterns": False, "longest": 0.1, "learning_rate": 0.5}
    method = make_method(name)
    changed = make_method(
        name, {option: others.get(option, 2) for option in method.fitting_options}
    )
    one, other = (m.describe(pages[0][0]) for m in (method, changed))
    np.testing.assert_array_equal(one, other)
    np.testing.assert_array_equal(method.summarise(one), changed.summarise(other))
    with pytest.raises(TypeError, match="seed"):
        make_method(name, seed="banana")


def test_fragments_fits_its_templates_once(pages, tmp_path, monkeypatch):
    sizes, fit = [], templates.fit_discriminant
    monkeypatch.setattr(
        templates, "fit_discriminant", lambda s, *a: sizes.append(len(s)) or fit(s, *a)
    )
    with hwfast.Gallery(tmp_path / "g.db", "fragments", shapes=2) as gallery:
        gallery.enroll(*(some[:20:2] for some in pages))
    assert sizes.count(10) == 1  # the others leave a writer out, to see what strangers score
