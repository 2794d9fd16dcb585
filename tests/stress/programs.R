# Checks generated programs against the reference and the interpreter.
# Usage: Rscript tests/stress/programs.R [count] [first seed]
source("tests/stress/setup.R")

invisible(mem.maxVSize(1000)) # the reference allocates whatever rep() is asked for
seeds <- argument(2L, 1) + seq_len(argument(1L, 2000)) - 1L
verdicts <- vapply(seeds, function(seed) check_generated(generated(seed)), "")
print(table(verdicts))

bad <- which(!verdicts %in% c("same", "repaired"))
for (i in utils::head(bad, 25L)) {
  program <- generated(seeds[i])
  cat(sprintf("seed %.0f, optimize %d: %s\n", seeds[i], program$options$optimize, verdicts[i]))
  writeLines(paste("   ", deparse(shrink(program))))
}
finish(length(seeds) - length(bad), length(bad))
