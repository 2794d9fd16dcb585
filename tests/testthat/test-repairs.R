faults <- load_cases("faults.R")
in_namespace <- function(code) closure(paste("function()", code), asNamespace("stats"))

test_that("repaired code gives the interpreter's value", {
  for (name in names(faults$repaired)) {
    case <- faults$repaired[[name]]
    f <- in_namespace(case$code)
    expect_identical(value_of(f), case$right, info = name)
    expect_identical(value_of(cmpfun(f)), case$right, info = name)
    expect_identical(compare_compilers(f)$status, "repaired", info = name)
  }
})

test_that("a local stop() does not hide the error of an empty alternative", {
  f <- in_namespace("{ stop <- function(...) 1:3; for (i in 1:3) switch(1, , 2) }")
  expect_error(cmpfun(f)(), "empty alternative")
})

test_that("strings of different encodings stay apart, at any depth", {
  utf8 <- "\u00e9"
  latin1 <- iconv(utf8, "UTF-8", "latin1")
  wrappers <- list(identity, function(x) list(list(x)), function(x) structure(1, note = x))
  for (wrap in wrappers) {
    f <- as.function(list(call("list", wrap(utf8), wrap(latin1))), globalenv())
    expect_identical(bytes(cmpfun(f)()), bytes(f()))
    expect_match(compare_compilers(f)$detail, "encoding")
  }
})

test_that("kept behaviour has the reference's bytes", {
  for (name in names(faults$kept)) {
    case <- faults$kept[[name]]
    f <- in_namespace(case$code)
    expect_identical(value_of(f), case$right, info = name)
    expect_false(identical(value_of(cmpfun(f)), case$right), info = name)
    expect_parity(f)
  }
})

test_that("code that only resembles a repaired pattern is untouched", {
  harmless <- c(
    "for (i in x) x[i] <- if (i) break else 1",
    "g(for (i in x) y <- if (i) next else 1)",
    "g(x[1] <- for (i in y) break)",
    "for (i in x) for (j in if (i) next else y) j",
    "for (i in x) for (j in eval(y)) j",
    "{ assign(x, z <- 1); z + pi }",
    "{ g(-0); g(-0); 1 }",
    "{ stop <- y; z <- switch(x, , 1); z }",
    "for (i in x) switch(i, , 1)"
  )
  for (code in harmless) {
    expect_parity(closure(code, asNamespace("stats")), list(list(optimize = 2L)))
  }
})

test_that("cmpfile() keeps a form that mentions browser()", {
  source <- tempfile(fileext = ".R")
  writeLines("x <- 1; if (FALSE) browser() else x <- 2", source)
  outcome(cmpfile, source)
  env <- new.env()
  compiler::loadcmp(paste0(source, "c"), env)
  expect_identical(env$x, 2)
})
