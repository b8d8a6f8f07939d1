"""What a sentence encoder's own files say of its length, prompt and pooling."""

import json
from pathlib import Path
from typing import Any, NamedTuple

# This copy does not state the length of the model that it was made from.
_UNSTATED_LENGTHS = {"Xenova/all-MiniLM-L6-v2": 256}
_USUAL_LENGTH = 512


class EncoderSettings(NamedTuple):
    length: int  # of a window, in pieces
    prompt: str
    pools_prompt: bool
    pooling: str  # mean, max or cls
    lower_case: bool


def read_settings(name: str, folder: Path) -> EncoderSettings:
    """As sentence-transformers reads them. Raises ValueError for a layer that we cannot run."""

    def read(file: str) -> Any:
        return json.loads((folder / file).read_bytes()) if (folder / file).exists() else {}

    for module in read("modules.json"):
        if not module["type"].endswith(("Transformer", "Pooling", "Normalize")):
            raise ValueError(f"its {module['type']} layer is not supported")
    pooling = read("1_Pooling/config.json")
    modes = [key.split("_")[2] for key, on in pooling.items() if "_mode_" in key and on is True]
    mode = "+".join(modes) or pooling.get("pooling_mode", "mean")
    if mode not in ("mean", "max", "cls"):
        raise ValueError(f"its {mode} pooling is not supported")

    own, whole = read("sentence_bert_config.json"), read("config_sentence_transformers.json")
    length = own.get("max_seq_length") or _UNSTATED_LENGTHS.get(name)
    if not length:
        positions = read("config.json").get("max_position_embeddings", _USUAL_LENGTH)
        # A tokenizer that was given no length saves a huge one.
        stated = read("tokenizer_config.json").get("model_max_length", positions + 1)
        length = stated if stated <= positions else min(positions, _USUAL_LENGTH)
    prompt_name = whole.get("default_prompt_name")
    return EncoderSettings(
        length=int(length),
        prompt=whole["prompts"][prompt_name] if prompt_name else "",
        pools_prompt=pooling.get("include_prompt", True),
        pooling=mode,
        lower_case=own.get("do_lower_case", False),
    )
