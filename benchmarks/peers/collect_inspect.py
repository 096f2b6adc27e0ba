"""The task for Inspect: each prompt in the file GEO1000_PROMPTS, once, with no scorer."""

import json
import os
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate


@task
def collect() -> Task:
    prompts = json.loads(Path(os.environ["GEO1000_PROMPTS"]).read_text())
    return Task(dataset=[Sample(prompt) for prompt in prompts], solver=generate())
