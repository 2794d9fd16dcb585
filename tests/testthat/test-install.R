test_that("an install has the same files, one more line, and no tie to fastcmp", {
  library <- temp_dir("a library's")
  result <- in_fresh_r({
    files <- file.path(.(library), "toy", "R", c("toy.rdb", "toy.rdx"))
    sums <- lapply(c(install.packages, fastcmp::install_packages), function(install) {
      cat("====\n")
      install(.(toy_package()), lib = .(library), repos = NULL, type = "source")
      tools::md5sum(files)
    })
    sums
  })
  expect_false(anyNA(result$value[[1L]]))
  expect_identical(result$value[[1L]], result$value[[2L]])
  logs <- unname(split(result$output, cumsum(result$output == "====")))
  expect_match(logs[[1L]], "Note: possible error in", all = FALSE)
  expect_identical(compiled_by_fastcmp(logs[[2L]]), "toy")
  expect_identical(grep("fastcmp compiled", logs[[2L]], invert = TRUE, value = TRUE), logs[[1L]])
  alone <- in_fresh_r(list(toy::total(3), "fastcmp" %in% loadedNamespaces()), R_LIBS = library)
  expect_identical(alone$value, list(6, FALSE))
})

test_that("parallel installs, vanilla installs and forced byte-compiling are reached", {
  skip_on_os("windows")
  result <- in_fresh_r({
    logs <- .(temp_dir())
    fastcmp::install_packages(
      c("toya", "toyb"),
      .(temp_dir()),
      .(toy_repository(c("toya", "toyb"))),
      Ncpus = 2,
      keep_outputs = logs,
      quiet = TRUE
    )
    install <- c(
      "--vanilla CMD INSTALL --byte-compile -l",
      shQuote(.(temp_dir())),
      shQuote(.(toy_package("toyc", "ByteCompile: false")))
    )
    c(
      unlist(lapply(list.files(logs, full.names = TRUE), readLines)),
      fastcmp::with_fastcmp(system2(file.path(R.home("bin"), "R"), install, TRUE, TRUE))
    )
  })
  expect_identical(compiled_by_fastcmp(result$value), c("toya", "toyb", "toyc"))
})

test_that("the line for .Rprofile covers installs, and is harmless without fastcmp", {
  profile <- tempfile()
  writeLines(
    'if (requireNamespace("fastcmp", quietly = TRUE)) options(fastcmp.jit = TRUE)',
    profile
  )
  result <- in_fresh_r(R_PROFILE_USER = profile, {
    install.packages(.(toy_package()), .(temp_dir()), NULL, type = "source")
    fastcmp::jit_status()$active
  })
  expect_true(result$value)
  expect_identical(compiled_by_fastcmp(result$output), "toy")
  without <- in_fresh_r(
    1,
    R_PROFILE_USER = profile,
    R_LIBS = "none",
    R_LIBS_USER = "none",
    R_LIBS_SITE = "none"
  )
  expect_identical(without$output, character())
})

test_that("workers are reached, and the user's start-up files still apply", {
  files <- vapply(
    c(
      "FROM_SITE=site",
      "FROM_USER=user",
      "options(from_profile = 'profile')",
      "options(from_tests = 'tests')"
    ),
    FUN.VALUE = "",
    function(text) {
      writeLines(text, path <- tempfile())
      path
    }
  )
  result <- in_fresh_r(
    R_ENVIRON = files[[1L]],
    R_ENVIRON_USER = files[[2L]],
    R_PROFILE_USER = files[[3L]],
    {
      Sys.unsetenv(c("FROM_SITE", "FROM_USER"))
      cluster <- fastcmp::with_fastcmp(parallel::makeCluster(1L))
      seen <- parallel::clusterEvalQ(
        cluster,
        c(
          Sys.getenv("FROM_SITE"),
          Sys.getenv("FROM_USER"),
          getOption("from_profile"),
          getOption("fastcmp.jit"),
          isNamespaceLoaded("fastcmp")
        )
      )
      parallel::stopCluster(cluster)
      child <- c("R_TESTS=", "-e", shQuote("cat(getOption('from_tests'))"))
      c(
        seen[[1L]],
        fastcmp::with_fastcmp(system2(
          .(rscript),
          child[-1L],
          TRUE,
          env = paste0(child[1L], .(files[[4L]]))
        ))
      )
    }
  )
  expect_identical(result$value, c("site", "user", "profile", "TRUE", "TRUE", "tests"))
  expect_identical(unname(vapply(files, readLines, "")), names(files))
})

test_that("options and variables come back after a return, an error and an interrupt", {
  skip_on_os("windows")
  result <- in_fresh_r({
    loadNamespace("fastcmp")
    state <- function() list(Sys.getenv(), getOption("fastcmp.jit"))
    before <- state()
    inside <- fastcmp::with_fastcmp(fastcmp::with_fastcmp(fastcmp::jit_status()$active))
    restored <- identical(state(), before)
    try(fastcmp::with_fastcmp(stop("no")), silent = TRUE)
    restored <- c(restored, identical(state(), before))
    how <- tryCatch(
      interrupt = function(i) "interrupted",
      fastcmp::with_fastcmp({
        tools::pskill(Sys.getpid(), tools::SIGINT)
        Sys.sleep(10)
      })
    )
    list(
      inside,
      how,
      c(restored, identical(state(), before)),
      withVisible(fastcmp::with_fastcmp(invisible(1)))$visible
    )
  })
  expect_identical(result$value, list(TRUE, "interrupted", rep(TRUE, 3L), FALSE))
})

test_that("a child starts after its parent is gone, in another R, or without the library", {
  variables <- in_fresh_r(fastcmp::with_fastcmp(Sys.getenv()))$value
  variables <- variables[grep("^(R_TESTS|R_ENVIRON$|FASTCMP_)", names(variables))]
  expect_false(file.exists(variables[["R_ENVIRON"]]))
  loaded <- function(...) {
    do.call(run_r, c(list(quote(isNamespaceLoaded("fastcmp"))), variables, ...), quote = TRUE)
  }
  expect_identical(loaded(), list(value = TRUE, output = character()))
  expect_identical(loaded(FASTCMP_R = "another"), list(value = FALSE, output = character()))
  expect_identical(loaded(FASTCMP_LIBRARY = "gone"), list(value = FALSE, output = character()))
})

test_that("paths with spaces and quotes, and a cache that cannot be made, work", {
  skip_on_os("windows")
  odd <- temp_dir("it's a \"path\" $HOME")
  file.copy(system.file(package = "fastcmp"), odd, recursive = TRUE)
  blocked <- tempfile()
  file.create(blocked)
  for (cache in c(odd, blocked)) {
    result <- in_fresh_r(R_USER_CACHE_DIR = cache, TMPDIR = temp_dir(), {
      loadNamespace("fastcmp", lib.loc = .(odd))
      fastcmp::with_fastcmp(system2(
        .(rscript),
        c("-e", shQuote("cat(getNamespaceInfo('fastcmp', 'path'))")),
        TRUE
      ))
    })
    expect_identical(result$value, file.path(odd, "fastcmp"))
  }
})

test_that("remotes and callr are reached", {
  skip_if_not_installed("remotes")
  skip_if_not_installed("callr")
  result <- in_fresh_r(fastcmp::with_fastcmp({
    remotes::install_local(
      .(toy_package()),
      lib = .(temp_dir()),
      build = FALSE,
      upgrade = "never",
      repos = NULL
    )
    callr::r(function() isNamespaceLoaded("fastcmp") && fastcmp::jit_status()$active)
  }))
  expect_true(result$value)
  expect_identical(compiled_by_fastcmp(result$output), "toy")
})
