"""Usage: python means_svy.py PEOPLE.csv. Prints the overall, language and country means as CSV."""

import sys

import polars as pl
import svy

people = pl.read_csv(sys.argv[1])

sample = svy.Sample(people, svy.Design(stratum="language", wgt="language_weight"))
print(f"overall,,{sample.estimation.mean('y').estimates[0].est}")
for mean in sample.estimation.mean("y", by="language").estimates:
    print(f"language,{mean.by_level[0]},{mean.est}")

sample = svy.Sample(people, svy.Design(stratum="language", wgt="country_weight"))
for mean in sample.estimation.mean("y", by="country").estimates:
    print(f"country,{mean.by_level[0]},{mean.est}")
