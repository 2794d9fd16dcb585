# Times whole R processes with R's JIT compiler and with fastcmp: a short script with one loop,
# and pkgload::load_all() with three examples for the sources of lavaan and of ggplot2.
# Usage: Rscript jit.R lavaan-folder ggplot2-folder [folder for the CSV file]
source(system.file("bench", "measure.R", package = "fastcmp", mustWork = TRUE))
args <- commandArgs(TRUE)

time_script <- function(code) {
  script <- tempfile(fileext = ".R")
  writeLines(code, script)
  start <- now()
  status <- system2(
    file.path(R.home("bin"), "Rscript"),
    shQuote(script),
    stdout = FALSE,
    stderr = FALSE
  )
  stopifnot(status == 0L)
  now() - start
}

both_ways <- function(work, code, times) {
  switch_on <- 'if (requireNamespace("fastcmp", quietly = TRUE)) options(fastcmp.jit = TRUE)'
  seconds <- apply(
    replicate(times, c(time_script(code), time_script(c(switch_on, code)))),
    1L,
    stats::median
  )
  data.frame(
    work,
    stock_s = seconds[1L],
    fastcmp_s = seconds[2L],
    speed_up = seconds[1L] / seconds[2L]
  )
}

with_examples <- function(folder, topics) {
  files <- vapply(file.path(folder, "man", paste0(topics, ".Rd")), deparse, "")
  c(
    "pdf(NULL)",
    sprintf("pkgload::load_all(%s)", deparse(folder)),
    sprintf("pkgload::run_example(%s)", files)
  )
}

report(
  "jit",
  folder = args[-(1:2)],
  rbind(
    both_ways("Rscript with one loop", "s <- 0; for (i in 1:10) s <- s + i", 31L),
    both_ways(
      "lavaan: load_all() and examples",
      with_examples(args[1L], c("cfa", "sem", "growth")),
      3L
    ),
    both_ways(
      "ggplot2: load_all() and examples",
      with_examples(args[2L], c("geom_point", "geom_bar", "facet_wrap")),
      3L
    )
  )
)
