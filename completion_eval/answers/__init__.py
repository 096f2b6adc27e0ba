"""How much an assistant answers, beside how often it is right. Needs no Django."""

from completion_eval.answers.metrics import report
from completion_eval.answers.reading import AnswersFile, read_answers
from completion_eval.answers.rule import Rule
from completion_eval.answers.vocabulary import Answers

__all__ = ["Answers", "AnswersFile", "Rule", "read_answers", "report"]
