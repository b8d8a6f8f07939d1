"""Running a transformer on ONNX Runtime or torch, on the device that the user names."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.errors import InputError
from ontosim.support.extras import check_installed, require

CPU = "cpu"
# From rows of piece numbers, all of one length, to the last layer's vector for each piece.
Run = Callable[[np.ndarray], np.ndarray]
_PROVIDERS = {
    CPU: "CPUExecutionProvider",
    "cuda": "CUDAExecutionProvider",
    "mps": "CoreMLExecutionProvider",
}


def check_device(device: str) -> None:
    if not re.fullmatch(r"cpu|mps|cuda(:\d{1,3})?", device):
        raise InputError(f"Unknown device {device!r:.40}. Choose cpu, cuda, cuda:N or mps.")


def on_onnx(path: Path, device: str) -> Run:
    """Each call takes one thread, so that several sentences can run side by side."""
    check_installed("onnxruntime", "The sentence encoder")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    kind, _, number = device.partition(":")
    provider = _PROVIDERS[kind]
    missing = InputError(
        f"ONNX Runtime cannot use the device {device} here. For cuda, install onnxruntime-gpu in "
        "place of onnxruntime and check the driver; or leave out --device."
    )
    if provider not in onnxruntime.get_available_providers():
        raise missing
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    chosen = (provider, {"device_id": int(number)} if number else {})
    session = onnxruntime.InferenceSession(str(path), options, [chosen])
    if provider not in session.get_providers():  # it would go on with the processor
        raise missing
    names = [needed.name for needed in session.get_inputs()]

    def run(ids: np.ndarray) -> np.ndarray:
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        return session.run(None, {name: given.get(name, np.zeros_like(ids)) for name in names})[0]

    return run


def on_torch(folder: Path, device: str) -> Run:
    torch = require("torch", "transformers")
    model = require("transformers", "transformers").AutoModel.from_pretrained(folder)
    model = moved_to(model.eval(), device)

    def run(ids: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            states = model(input_ids=torch.from_numpy(ids).to(device)).last_hidden_state
        return states.float().cpu().numpy()

    return run


def moved_to(model: Any, device: str) -> Any:
    try:
        return model.to(device)
    except (AssertionError, RuntimeError) as error:  # torch asserts that it was built with CUDA
        raise InputError(
            f"torch cannot use the device {device} here ({error!s:.100}). Install a build of "
            "torch for it, or leave out --device."
        ) from error
