"""Models and files that `iv4xrl export` cannot take."""

import pytest
from click.testing import CliRunner

from iv4xrl import BridgeError
from iv4xrl.cli import main
from models import (
    FIVE,
    TORQUES,
    VECTOR,
    Noise,
    untrained,
)

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def test_a_network_that_branches_on_values_is_refused_and_no_file_is_lost(tmp_path):
    from stable_baselines3.common.torch_layers import FlattenExtractor

    from iv4xrl.policies.export import export

    class Branching(FlattenExtractor):
        def forward(self, observations):
            return observations if observations[0, 0] > 0 else -observations

    keywords = {"policy_kwargs": {"features_extractor_class": Branching}}
    file = tmp_path / "policy.onnx"
    file.write_bytes(b"earlier")
    with pytest.raises(BridgeError, match="acts unlike the model"):
        export(untrained("PPO", Noise(VECTOR, TORQUES), **keywords), file)
    assert file.read_bytes() == b"earlier"


def test_files_that_are_no_model_are_named(tmp_path):
    (tmp_path / "notes.zip").write_text("not a zip")
    for path, why in ((tmp_path / "notes.zip", "is not a model"), (tmp_path, "is not a model")):
        result = CliRunner().invoke(main, ["export", str(path)])
        assert result.exit_code == 1
        assert why in result.output


@pytest.mark.parametrize("member", ["data", "policy.pth"])
def test_a_model_that_is_damaged_within_its_zip_is_named(tmp_path, member):
    import zipfile

    whole, damaged = tmp_path / "whole.zip", tmp_path / "damaged.zip"
    untrained("PPO", Noise(VECTOR, FIVE)).save(whole)
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(damaged, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name)[: 500 if name == member else None])
    result = CliRunner().invoke(main, ["export", str(damaged)])
    assert result.exit_code == 1
    assert "damaged.zip: it is damaged" in result.output
