"""A completer for `geo1000 eval run --python causal_lm:complete`, on a Hugging Face causal model.

Needs torch and transformers, which GEO-1000 does not install.
"""

import os

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = os.environ.get("MODEL", "distilbert/distilgpt2")
NEW_TOKENS = 3

tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForCausalLM.from_pretrained(MODEL).eval()


def encode(text: str) -> list[int]:
    return [tokenizer.bos_token_id, *tokenizer.encode(text, add_special_tokens=False)]


@torch.inference_mode()
def complete(prefix: str, k: int) -> list[str]:
    """The k likeliest ways to finish the word being typed."""
    head, space, partial = prefix.rpartition(" ")
    # A half-typed word is rarely a token, so the model writes it again, held to what was typed.
    typed = space + partial
    beams, finished = [(0.0, encode(head), "")], {}
    for _ in range(NEW_TOKENS):
        inputs = torch.tensor([tokens for _, tokens, _ in beams])
        steps = model(inputs, logits_to_keep=1).logits[:, -1].log_softmax(-1)
        grown = []
        for (score, tokens, text), step in zip(beams, steps, strict=True):
            allowed = continuations(typed[len(text) :])
            best = step[allowed].topk(min(k, len(allowed)))
            grown += [
                (score + gain, [*tokens, allowed[i]], text + PIECES[allowed[i]])
                for gain, i in zip(best.values.tolist(), best.indices.tolist(), strict=True)
            ]
        beams = sorted(grown, reverse=True)[:k]
        for score, _, text in beams:
            if len(text) >= len(typed):
                finished.setdefault(head + text, score)
        if not beams:
            break
    return sorted(finished, key=finished.get, reverse=True)[:k]


PIECES = [tokenizer.decode([token]) for token in range(len(tokenizer))]
WORD_ENDINGS = [token for token, piece in enumerate(PIECES) if piece.isalnum()]


def continuations(typed: str) -> list[int]:
    """The tokens that agree with what is left of the typed text."""
    if not typed:
        return WORD_ENDINGS
    return [
        token
        for token, piece in enumerate(PIECES)
        if piece and (piece.startswith(typed) or typed.startswith(piece))
    ]


@torch.inference_mode()
def logprobs(query: str) -> list[float]:
    """The natural logarithm of each token's probability, given the tokens before it."""
    tokens = torch.tensor(encode(query))
    steps = model(tokens[None]).logits[0, :-1].log_softmax(-1)
    return steps.gather(1, tokens[1:, None]).flatten().tolist()


complete.logprobs = logprobs
