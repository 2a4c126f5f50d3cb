import json

import pytest

from lexicons.labels import Attribute, Fault
from models.card import CARD_FILE, Card, Shape
from models.errors import ModelError


def test_a_card_states_its_labels_in_the_order_of_the_outputs(tmp_path):
    Card(shape=Shape(faults=(Fault.SOUR, Fault.ROTTEN))).save(tmp_path)
    shape = json.loads((tmp_path / CARD_FILE).read_bytes())["shape"]
    assert (shape["attributes"], shape["faults"]) == (list(Attribute), ["sour", "rotten"])
    assert Card.load(tmp_path).shape.faults == (Fault.SOUR, Fault.ROTTEN)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"faults": ["sour", "haunted"]}, "does not know: haunted"),
        ({"attributes": sorted(Attribute)}, "in this order"),
        ({"faults": 7}, "cannot read model.json"),
        ([], "cannot read model.json"),
    ],
)
def test_a_card_with_other_labels_is_refused(tmp_path, shape, message):
    (tmp_path / CARD_FILE).write_text(json.dumps({"format": 2, "shape": shape}))
    with pytest.raises(ModelError, match=message):
        Card.load(tmp_path)
