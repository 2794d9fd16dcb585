test_that("the option sends functions, loops and serialized closures to fastcmp", {
  result <- in_fresh_r({
    count <- compiler::cmpfun(function() fastcmp::jit_status()$compiles)
    counts <- count()
    for (i in 1:2) {
      i
    }
    counts <- c(counts, count())
    options(fastcmp.jit = TRUE)
    for (i in 1:2) {
      i
    }
    counts <- c(counts, count())
    f <- function() {
      for (i in 1:2) {
        i
      }
    }
    f()
    counts <- c(counts, count())
    compiler::compilePKGS(TRUE)
    saved <- serialize(function(x) x, NULL)
    compiler::compilePKGS(FALSE)
    counts <- c(counts, count())
    options(fastcmp.jit = FALSE)
    for (i in 1:2) {
      i
    }
    g <- function() {
      for (j in 1:2) {
        j
      }
    }
    g()
    list(c(counts, count()), vapply(c(f, g), function(x) typeof(.Call(fastcmp:::C_body, x)), ""))
  })
  expect_identical(result$value, list(c(0, 0, 1, 2, 3, 3), c("bytecode", "bytecode")))
})

test_that("the option can come first, from the environment, or from the switches", {
  active <- quote(fastcmp::jit_status()$active)
  expect_false(run_r(active)$value)
  expect_true(run_r(active, FASTCMP_JIT = "true")$value)
  expect_false(
    run_r(call("{", quote(options(fastcmp.jit = FALSE)), active), FASTCMP_JIT = "true")$value
  )
  for (first in alist(
    options(fastcmp.jit = TRUE),
    fastcmp::enableJIT(1),
    fastcmp::compilePKGS(TRUE)
  )) {
    expect_true(run_r(call("{", first, active))$value, info = deparse(first))
  }
  neutral <- in_fresh_r(list(
    fastcmp::enableJIT(-1),
    fastcmp::enableJIT(0),
    fastcmp::compilePKGS(FALSE),
    .(active)
  ))
  expect_identical(neutral$value, list(3L, 3L, FALSE, FALSE))
})

test_that("an invalid option is reported once and breaks nothing", {
  result <- in_fresh_r({
    options(fastcmp.jit = "on", warn = 2)
    loadNamespace("fastcmp")
    for (i in 1:2) {
      i
    }
    for (i in 1:3) {
      i
    }
    list(i, fastcmp::jit_status()$reason)
  })
  expect_identical(result$value[[1L]], 3L)
  expect_match(result$value[[2L]], "neither TRUE nor FALSE")
  expect_identical(sum(grepl("neither TRUE nor FALSE", result$output)), 1L)
})

test_that("a failed compile leaves the code interpreted, with R's own output", {
  program <- function(on) {
    in_fresh_r({
      options(fastcmp.jit = .(on))
      status <- fastcmp::jit_status
      compiler::setCompilerOptions(suppressAll = FALSE)
      f <- function() {
        for (i in 1) {
          g <- function() h() <- 1
        }
        "ran"
      }
      value <- withCallingHandlers(f(), condition = function(c) stop("leaked"))
      for (i in 1:2) {
        if (i > 2) 1 <- 2
      }
      list(value, i, status())
    })
  }
  ours <- program(TRUE)
  expect_identical(ours$output, program(FALSE)$output)
  expect_identical(sum(grepl("compilation failed", ours$output)), 2L)
  expect_identical(ours$value[1:2], list("ran", 2L))
  status <- ours$value[[3L]]
  expect_identical(status$failures$code, c("function()", "for loop"))
  printed <- utils::capture.output(print(status))
  expect_identical(
    printed[c(1L, 2L, 4L)],
    c("fastcmp is R's compiler.", "JIT level: 3", "Failures:  2")
  )
  expect_match(printed[5L], "function(): bad assignment", fixed = TRUE)
})

test_that("unloading restores R's bindings and locks, also in the middle of a compile", {
  result <- in_fresh_r({
    state <- compiler::cmpfun(function() {
      names <- c("tryCmpfun", "tryCompile")
      list(
        mget(names, asNamespace("compiler")),
        lapply(names, bindingIsLocked, asNamespace("compiler"))
      )
    })
    before <- state()
    options(fastcmp.jit = TRUE)
    loadNamespace("fastcmp")
    changed <- !identical(state()[[1L]], before[[1L]]) && identical(state()[[2L]], before[[2L]])
    for (i in 1:2) {
      i
    }
    unloadNamespace("fastcmp")
    restored <- identical(state(), before)
    for (i in 1:2) {
      i
    }
    loadNamespace("fastcmp")
    delayedAssign("g", {
      unloadNamespace("fastcmp")
      identity
    })
    for (i in 1:4) {
      g(i + 1)
    }
    restored <- c(restored, identical(state(), before))
    loadNamespace("fastcmp")
    for (j in 1:2) {
      j
    }
    list(changed, restored, i, fastcmp::jit_status()$compiles)
  })
  expect_identical(result$value, list(TRUE, c(TRUE, TRUE), 4L, 1))
})

test_that("the status notices when the hooks are replaced", {
  result <- in_fresh_r({
    options(fastcmp.jit = TRUE)
    loadNamespace("fastcmp")
    unlockBinding("tryCmpfun", asNamespace("compiler"))
    assign("tryCmpfun", compiler::cmpfun, asNamespace("compiler"))
    fastcmp::jit_status()$reason
  })
  expect_match(result$value, "replaced")
})

test_that("cmpenv() compiles what it can, and keeps locks", {
  env <- list2env(list(
    a = closure("x"),
    .b = closure("y"),
    bad = closure("g() <- 1"),
    n = 1,
    done = stats::sd
  ))
  env$watched <- closure("1")
  debug(env$watched)
  delayedAssign("lazy", stop("forced"), assign.env = env)
  delayedAssign("forced", closure("2"), assign.env = env)
  force(env$forced)
  makeActiveBinding("active", function() stop("read"), env)
  lockBinding("a", env)
  lockEnvironment(env)
  expect_warning(compiled <- cmpenv(env), "bad: bad assignment")
  expect_identical(sort(compiled, method = "radix"), c(".b", "a", "forced"))
  expect_true(is_compiled(env$a) && is_compiled(env$forced) && isdebugged(env$watched))
  expect_identical(c(bindingIsLocked("a", env), bindingIsLocked(".b", env)), c(TRUE, FALSE))
  expect_error(cmpenv(1), "must be an environment")
  expect_error(cmpenv(env, list(optimize = 9)), "optimize")
})

test_that("cmpenv() reaches a namespace's exports and methods", {
  library <- temp_dir()
  result <- in_fresh_r({
    compiler::enableJIT(0)
    install.packages(
      .(toy_package(fields = "ByteCompile: false")),
      .(library),
      NULL,
      type = "source",
      quiet = TRUE
    )
    library(toy, lib.loc = .(library))
    copies <- function() {
      list(total, toy:::total, getS3method("format", "toy"), .__S3MethodsTable__.$format.toy)
    }
    compiled <- function() {
      vapply(copies(), function(f) typeof(.Call(fastcmp:::C_body, f)) == "bytecode", NA)
    }
    before <- compiled()
    fastcmp::cmpenv("toy")
    list(before, compiled(), bindingIsLocked("total", as.environment("package:toy")))
  })
  expect_identical(result$value, list(rep(FALSE, 4L), rep(TRUE, 4L), TRUE))
})
