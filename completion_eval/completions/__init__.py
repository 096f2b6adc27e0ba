"""How good a completer's suggestions are. Needs no Django."""

from completion_eval.completions.cases import Completion, read_completions, score
from completion_eval.completions.metrics import Scores, compare, report
from completion_eval.completions.trec import read_trec

__all__ = ["Completion", "Scores", "compare", "read_completions", "read_trec", "report", "score"]
