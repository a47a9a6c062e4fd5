"""Writes a trained model as one ONNX file, which Java's `OnnxPolicy` loads."""

import io
import os
import warnings
from pathlib import Path

import onnx
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl import files
from iv4xrl.errors import BridgeError
from iv4xrl.policies import stored, trial
from iv4xrl.policies.pipelines import AgentPipeline, Pipeline, PlainPipeline
from iv4xrl.policies.seats import SeatPipeline, seat_pipelines
from iv4xrl.training.agent import Agent


def export(
    model: Agent | BaseAlgorithm,
    path: str | os.PathLike[str],
    *,
    normalizer: VecNormalize | None = None,
    raw_observations: bool = False,
    channels_first: bool = False,
    agent: str | None = None,
) -> list[Path]:
    """Writes the model's deterministic policy, with its spaces and all preprocessing.

    The keywords are for a plain Stable-Baselines3 model; an `Agent` carries all that it needs.

    Args:
        normalizer: by default, the `VecNormalize` around the model's environment.
        raw_observations: says that the model's `VecNormalize` changed rewards only.
        channels_first: says that the environment's pictures have their channels first.
        agent: for a model from self-play, the agent whose policy to write. By default each
            gets a file, with its name before the suffix.

    Returns:
        The files.
    """
    if isinstance(model, Agent):
        if normalizer or channels_first:
            raise BridgeError(
                "a model from `iv4xrl train` carries its own preprocessing; "
                "leave out --normalize and --channels-first"
            )
        pipelines = seat_pipelines(model, Path(path), agent) or {Path(path): AgentPipeline(model)}
    else:
        normalizer = normalizer or model.get_vec_normalize_env()
        _require_exportable(model, normalizer is not None or raw_observations)
        pipelines = {Path(path): PlainPipeline(model.policy, normalizer, channels_first)}
    for file, pipeline in pipelines.items():
        if agent and not isinstance(pipeline, SeatPipeline):
            raise BridgeError("the model was not trained by self-play; leave out --agent")
        _write(pipeline, file)
    return list(pipelines)


def _write(pipeline: Pipeline, path: Path) -> None:
    device = pipeline.policy.device
    try:
        data = _serialise(pipeline.cpu().eval())
        trial.require_faithful(data, pipeline)
    finally:
        pipeline.to(device)
    files.replace(path, data)


def _require_exportable(model: BaseAlgorithm, normalisation_known: bool) -> None:
    # Stable-Baselines3 sets and saves this only under a VecNormalize.
    if model._last_original_obs is not None and not normalisation_known:
        raise BridgeError(
            "the model was trained under VecNormalize, and would act wrongly without its "
            "statistics. Give the file that VecNormalize.save wrote as --normalize (normalizer=), "
            "or say --raw-observations (raw_observations=True) if it changed rewards only"
        )


def _serialise(pipeline: Pipeline) -> bytes:
    inputs = [stored.tensor("observation", leaf) for leaf in pipeline.inputs]
    inputs += [stored.mask_tensor(pipeline.mask_size)] if pipeline.mask_size else []
    outputs = [stored.tensor("action", leaf) for leaf in pipeline.outputs]
    if pipeline.memory_size:
        inputs.append(stored.memory_tensor("memory", pipeline.memory_size))
        outputs.append(stored.memory_tensor("next_memory", pipeline.memory_size))
    file = io.BytesIO()
    # The tracer warns of every check that a distribution makes; the trial finds what matters.
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        try:
            torch.onnx.export(
                pipeline,
                trial.samples(pipeline, 2),
                file,  # type: ignore[arg-type, unused-ignore]
                input_names=[each.name for each in inputs],
                output_names=[each.name for each in outputs],
                dynamic_axes={each.name: {0: stored.BATCH} for each in inputs + outputs},
                opset_version=stored.OPSET,
                dynamo=False,
            )
        except torch.onnx.OnnxExporterError as error:
            raise BridgeError(
                f"ONNX cannot hold this network; serve it with iv4xrl.serve_policy instead. {error}"
            ) from error
    proto = onnx.load_from_string(file.getvalue())
    # The tracer drops an input that the network ignores, and leaves some dimensions unknown.
    del proto.graph.input[:], proto.graph.output[:]
    proto.graph.input.extend(inputs)
    proto.graph.output.extend(outputs)
    spaces = pipeline.observation_space, pipeline.action_space
    metadata = stored.metadata(*spaces, pipeline.needs_mask, pipeline.memory_size > 0)
    onnx.helper.set_model_props(proto, metadata)
    proto.doc_string = "An iv4xrl policy from {} to {}".format(*spaces)
    data: bytes = proto.SerializeToString()
    return data
