"""A model may be kinder to its own maker's answers, so the card points that out."""

import re

from panels.audits.models import Audit
from panels.tables.spelling import as_name

# By the names of makers and their models, since one provider may serve another's model.
MAKERS = {
    "OpenAI": r"openai|chatgpt|gpt|o[1-9]",
    "Anthropic": r"anthropic|claude",
    "Google": r"google|gemini|gemma",
    "Perplexity": r"perplexity|sonar",
    "Meta": r"meta|llama",
    "Mistral": r"mi[sx]tral|le chat",
    "xAI": r"xai|grok",
    "DeepSeek": r"deepseek",
    "Alibaba": r"qwen",
}


def same_vendor(audit: Audit, judge_model: str) -> list[str]:
    """The products that the judge model's maker also makes, as far as their names tell."""
    names = {one.name: [one.name] for one in audit.products.all()} or {
        audit.product: [audit.product]
    }
    for product, model in audit.model_choices.values_list("product__name", "model"):
        names.get(product, []).append(model)
    makers = _makers(judge_model)
    return [
        as_name(product)
        for product, known in names.items()
        if judge_model in known or makers & _makers(" ".join(known))
    ]


def _makers(name: str) -> set[str]:
    return {
        maker
        for maker, words in MAKERS.items()
        if re.search(rf"(?<![a-z0-9])(?:{words})(?![a-z])", name, re.IGNORECASE)
    }
