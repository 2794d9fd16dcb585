# Runs the tests with base R alone, for versions of R that have no testthat.
# Usage: Rscript tests/stress/base-only.R [pattern of test files]
source("tests/stress/setup.R")

counts <- c(passed = 0L, failed = 0L)

test_that <- function(description, code) {
  run <- as.function(list(substitute(code)), parent.frame())
  result <- tryCatch(
    {
      run()
      "passed"
    },
    skip = function(condition) "skipped",
    error = function(error) {
      cat(sprintf("FAILED %s: %s\n", description, conditionMessage(error)))
      "failed"
    }
  )
  counts <<- counts + (names(counts) == result)
}

expect <- function(ok, code, info = NULL) {
  if (!isTRUE(ok)) stop(deparse(code, nlines = 1L), " ", info)
}
shown <- function(x) substr(paste(deparse(x, nlines = 5L), collapse = ""), 1L, 300L)
expect_true <- function(object, info = NULL) expect(object, substitute(object), info)
expect_false <- function(object, info = NULL) expect(isFALSE(object), substitute(object), info)
expect_identical <- function(object, expected, info = NULL) {
  expect(identical(object, expected), substitute(object), c("is ", shown(object), " ", info))
}
expect_match <- function(object, regexp, ..., all = TRUE) {
  found <- grepl(regexp, object, ...)
  expect(any(found) && (!all || all(found)), substitute(object), c("is ", shown(object)))
}
expect_error <- function(object, regexp, ...) {
  error <- tryCatch(list(object), error = identity)
  expect(inherits(error, "error"), substitute(object), "did not fail")
  expect_match(conditionMessage(error), regexp, ...)
}
expect_warning <- function(object, regexp, ...) {
  seen <- character()
  withCallingHandlers(object, warning = function(w) {
    seen <<- c(seen, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  expect_match(seen, regexp, ...)
}
skip_if <- function(condition, message = "") {
  if (condition) stop(errorCondition(message, class = "skip"))
}
skip_if_not_installed <- function(package) skip_if(!nzchar(system.file(package = package)))
skip_on_os <- function(os) skip_if(.Platform$OS.type == os)

pattern <- c(commandArgs(TRUE), "")[1L]
for (file in list.files(tests_dir, paste0("^test-.*", pattern), full.names = TRUE)) {
  source(file, local = new.env(), encoding = "UTF-8")
}
finish(counts[["passed"]], counts[["failed"]])
