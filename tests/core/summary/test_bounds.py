import numpy as np
import pytest

from nearfield.analysis.run import final_result
from nearfield.data.samples import GENERATORS
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import KMeansSettings, Pane
from nearfield.summary.working.kmeans import proof_for


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_exactly_the_skipped_rows_have_a_proof_and_its_bounds_hold(metric):
    settings = KMeansSettings(5, "elkan", "random", metric, refine=False)
    dataset = Dataset.of(GENERATORS["blobs"].make(90, 0.7, 0))
    result, kinds = final_result(dataset, Pane(kmeans=settings)), set()
    for at, step in enumerate(result.steps):
        for row, x in enumerate(result.space.X if step.skipped is not None else ()):
            proof = proof_for(x, result.steps[: at + 1], result.metric)
            assert (proof is not None) == (row in step.skipped)
            if proof:
                places = [*step.centres[[proof.own, proof.rival]], proof.corner]
                own, rival, corner = np.linalg.norm(places - x, result.metric.p, axis=1)
                assert own <= proof.upper < proof.lower <= rival
                assert proof.to_corner == pytest.approx(corner) or not proof.is_by_drift
                kinds.add(proof.is_by_drift)
    assert kinds == {False, True}
