# Usage: Rscript means.R PEOPLE.csv. Prints the overall, language and country means as CSV.
suppressMessages(library(survey))
options(survey.lonely.psu = "adjust")

people <- read.csv(
  commandArgs(trailingOnly = TRUE)[1],
  na.strings = "",
  colClasses = c("factor", "factor", "numeric", "numeric", "numeric")
)
show <- function(level, code, mean) cat(sprintf("%s,%s,%.15f\n", level, code, mean), sep = "")

design <- svydesign(~1, strata = ~language, weights = ~language_weight, data = people)
show("overall", "", coef(svymean(~y, design)))
means <- svyby(~y, ~language, design, svymean)
show("language", means$language, means$y)

design <- svydesign(~1, strata = ~language, weights = ~country_weight, data = people)
means <- svyby(~y, ~country, design, svymean)
show("country", means$country, means$y)
