# Compares the compilers, notes included, on every closure of some packages: at each level
# in LEVELS (0 to 3 by default), as installed and parsed again with source references.
# Usage: Rscript tests/stress/parity.R [package | base-packages | recommended-packages]...
source("tests/stress/setup.R")

levels <- as.integer(words(Sys.getenv("LEVELS", "0 1 2 3")))

totals <- c(same = 0L, repaired = 0L, different = 0L)
for (package in packages_argument()) {
  closures <- suppressWarnings(fastcmp:::closures_of(package))
  kept <- Filter(Negate(is.null), lapply(closures, with_srcrefs))
  names(kept) <- sprintf("%s (srcrefs)", names(kept))
  env <- list2env(c(closures, kept))
  for (level in levels) {
    result <- suppressWarnings(compare_compilers(env, list(optimize = level, suppressAll = FALSE)))
    odd <- result[!result$same, ]
    cat(sprintf("  optimize %d: %s is %s: %s\n", level, odd$name, odd$status, odd$detail), sep = "")
    totals <- totals + table(factor(result$status, names(totals)))
  }
  cat(sprintf(
    "%s: %d closures, %d of them also with srcrefs\n",
    package,
    length(closures),
    length(kept)
  ))
}
print(totals)
finish(totals[["same"]] + totals[["repaired"]], totals[["different"]])
