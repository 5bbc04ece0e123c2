import shutil

import pytest

from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.catalogue import Catalogue, UnknownModel
from digitpad.system.assets import SHIPPED


def test_each_task_has_its_own_default(tmp_path, line_model):
    weights.save(line_model, tmp_path / "forms.npz")
    catalogue = Catalogue([tmp_path / "forms.npz"])
    assert catalogue.defaults == {"line": "forms", "digit": "best"}
    assert [catalogue.choose(name, "digit") for name in (None, "quick")] == ["best", "quick"]
    card = catalogue.cards[0]
    assert (card.task, card.alphabet, card.default) == ("line", "01.", True)
    assert card.architecture == "8 high, conv 2@3x3, pool, conv 4@3x3"
    with pytest.raises(DigitpadError, match="forms reads whole lines"):
        catalogue.choose("forms", "digit")
    with pytest.raises(UnknownModel, match="choose from forms, best"):
        catalogue.choose("absent", "digit")


def test_a_users_file_may_take_a_shipped_name_but_not_anothers(tmp_path):
    mine = shutil.copy(SHIPPED["shallow"], tmp_path / "best.npz")
    cards = {card.name: card for card in Catalogue([mine]).cards}
    assert cards["best"].architecture == "28x28, dense 25, dense 10"
    assert cards["best"].multiply_adds == 784 * 25 + 25 * 10
    assert cards["best"].default and not cards["shipped-best"].default
    with pytest.raises(DigitpadError, match="both be named best"):
        Catalogue([mine, SHIPPED["best"]])
