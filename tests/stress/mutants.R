# Assembles damaged programs, and runs those that the verifier accepts. Batches run in forks,
# so that one which crashes or hangs can be named.
# Usage: Rscript tests/stress/mutants.R [count] [first seed]
source("tests/stress/setup.R")

bases <- mutation_bases()
run_seeds <- function(seeds) {
  job <- parallel::mcparallel(vapply(seeds, function(seed) run_mutant(mutant(seed, bases)), ""))
  result <- suppressWarnings(parallel::mccollect(
    job,
    wait = FALSE,
    timeout = 3 + length(seeds) / 50
  ))
  if (is.null(result)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  if (length(result[[1L]]) == length(seeds)) {
    result[[1L]]
  } else if (length(seeds) == 1L) {
    if (is.null(result)) "hung" else "crashed"
  } else {
    unlist(lapply(split(seeds, cut(seeds, 4L), drop = TRUE), run_seeds), use.names = FALSE)
  }
}

invisible(run_mutant(bases[[1L]]))
seeds <- argument(2L, 1) + seq_len(argument(1L, 2000)) - 1L
results <- unlist(lapply(split(seeds, seeds %/% 500L), run_seeds), use.names = FALSE)
print(table(results))
bad <- which(!results %in% c("refused", "failed", "ran"))
cat(sprintf("seed %.0f: %s\n", seeds[bad], results[bad]), sep = "")
finish(length(seeds) - length(bad), length(bad))
