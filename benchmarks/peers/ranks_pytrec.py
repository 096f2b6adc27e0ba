"""MRR and top-k of a TREC run by pytrec_eval. Arguments: the run and its judgments."""

import json
import sys
from pathlib import Path

import pytrec_eval

run_file, qrels_file = map(Path, sys.argv[1:])
with run_file.open() as run, qrels_file.open() as qrels:
    evaluator = pytrec_eval.RelevanceEvaluator(
        pytrec_eval.parse_qrel(qrels), {"recip_rank", "success"}
    )
    queries = evaluator.evaluate(pytrec_eval.parse_run(run)).values()
measures = ("recip_rank", "success_1", "success_5", "success_10")
print(json.dumps([sum(query[name] for query in queries) / len(queries) for name in measures]))
