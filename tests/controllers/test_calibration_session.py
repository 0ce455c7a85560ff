from fuzbai_app import Params
from fuzbai_app.controllers.calibration import CalibrationSession
from fuzbai_app.controllers.tuning import Tuning
from tests.support import until


def test_a_workers_failure_is_said_and_not_tried_for_ever():
    said = []
    session = CalibrationSession(Params(), said.append)
    session.add_cases(["no segment"])
    try:
        until(lambda: session.poll() is not None and not session.waiting)
    finally:
        session.rest()
    assert len(said) == 1
    assert "AttributeError" in said[0]
    assert not session.errors


def test_parameters_are_unsaved_by_what_was_done_and_not_by_their_name():
    tuning = Tuning(Params())
    tuning.replace(Params(), "Felt, changed")
    assert not tuning.unsaved
    tuning.set("floor.drag", 0.2)
    assert tuning.unsaved
    tuning.undo()
    assert not tuning.unsaved
    tuning.replace(Params(), "Fitted", saved=False)
    assert tuning.unsaved
    assert tuning.name == "Fitted, not saved"
