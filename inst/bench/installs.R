# Installs source packages with R's compiler (twice), with fastcmp, and uncompiled, always to
# the same path, and compares the times and the files. Their dependencies must be installed.
# Usage: Rscript installs.R tarball... [folder for the CSV file]
source(system.file("bench", "measure.R", package = "fastcmp", mustWork = TRUE))

library <- tempfile()
dir.create(library)

install <- function(tarball, package, flags = NULL) {
  unlink(file.path(library, package), recursive = TRUE)
  start <- now()
  args <- c("CMD INSTALL -l", shQuote(library), flags, shQuote(tarball))
  log <- system2(file.path(R.home("bin"), "R"), args, stdout = TRUE, stderr = TRUE)
  seconds <- now() - start
  if (!is.null(attr(log, "status"))) {
    stop(paste(log, collapse = "\n"))
  }
  files <- file.path(library, package, "R", paste0(package, c(".rdb", ".rdx")))
  list(seconds = seconds, log = log, sums = unname(tools::md5sum(files)))
}

measure_install <- function(tarball) {
  name <- strsplit(sub(".tar.gz", "", basename(tarball), fixed = TRUE), "_")[[1L]]
  stock <- replicate(2L, install(tarball, name[1L]), simplify = FALSE)
  fast <- fastcmp::with_fastcmp(install(tarball, name[1L]))
  stock_s <- min(stock[[1L]]$seconds, stock[[2L]]$seconds)
  compiling <- as.numeric(sub(
    ".* in (.*) s$",
    "\\1",
    grep("fastcmp compiled", fast$log, value = TRUE)
  ))
  repeatable <- identical(stock[[1L]]$sums, stock[[2L]]$sums)
  data.frame(
    package = paste(name, collapse = " "),
    stock_s,
    fastcmp_s = fast$seconds,
    uncompiled_s = install(tarball, name[1L], "--no-byte-compile")$seconds,
    speed_up = stock_s / fast$seconds,
    compiling_pct = 100 * compiling / fast$seconds,
    same_files = if (repeatable) identical(fast$sums, stock[[1L]]$sums) else NA
  )
}

args <- commandArgs(TRUE)
report(
  "installs",
  do.call(rbind, lapply(args[!dir.exists(args)], measure_install)),
  args[dir.exists(args)]
)
