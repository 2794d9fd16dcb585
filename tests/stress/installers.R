# Tries with_fastcmp() on what the test suite cannot count on having: devtools, pak, renv, the
# sources of fastcmp and another version of R. All installs come from local folders.
# Usage: Rscript tests/stress/installers.R <Rscript of another version of R>
source("tests/stress/setup.R")

other_rscript <- commandArgs(TRUE)[1L]
stopifnot(file.exists(other_rscript))

# Some installers hide their log, so this package records how it was compiled.
witness <- function(name) {
  dir <- toy_package(name)
  writeLines(
    'by_fastcmp <- isNamespaceLoaded("fastcmp") && fastcmp::jit_status()$active',
    file.path(dir, "R", "witness.R")
  )
  dir
}

# `install` is code that installs the folder `dir`. It runs before, under and after with_fastcmp().
reaches <- function(install) {
  result <- in_fresh_r(RENV_PATHS_ROOT = temp_dir(), RENV_CONFIG_PPM_ENABLED = "false", {
    .libPaths(c(.(temp_dir()), .libPaths()))
    repository <- .(toy_repository("toy"))
    options(repos = c(CRAN = repository), pkg.cran_mirror = repository)
    options(pkg.use_bioconductor = FALSE, pkg.sysreqs = FALSE, pkg.sysreqs_db_update = FALSE)
    install <- function(dir) .(install)
    install(.(witness("before")))
    fastcmp::with_fastcmp(install(.(witness("under"))))
    install(.(witness("after")))
    c(before:::by_fastcmp, under:::by_fastcmp, after:::by_fastcmp)
  })
  identical(result$value, c(FALSE, TRUE, FALSE))
}

installs_over_itself <- function() {
  library <- temp_dir("my library")
  file.copy(system.file(package = "fastcmp"), library, recursive = TRUE)
  source <- temp_dir("fastcmp")
  file.copy(c("DESCRIPTION", "NAMESPACE", "R", "inst", "src"), source, recursive = TRUE)
  description <- file.path(source, "DESCRIPTION")
  writeLines(sub("^Version:.*", "Version: 999.0", readLines(description)), description)
  in_fresh_r(R_LIBS = library, {
    fastcmp::install_packages(.(source), .(library), NULL, type = "source")
  })
  after <- in_fresh_r(R_LIBS = library, {
    list(format(packageVersion("fastcmp")), fastcmp::cmpfun(function() 1)())
  })
  identical(after$value, list("999.0", 1))
}

spares_another_r <- function() {
  report <- "cat(R.version.string, isNamespaceLoaded('fastcmp'), .libPaths())"
  result <- in_fresh_r({
    start <- function() {
      own <- c("R_HOME=", "R_LIBS_SITE=", "R_LIBS_USER=", "LD_LIBRARY_PATH=")
      system2(.(other_rscript), c("-e", shQuote(.(report))), TRUE, TRUE, env = own)
    }
    list(start(), fastcmp::with_fastcmp(start()))
  })$value
  identical(result[[1L]], result[[2L]]) &&
    startsWith(result[[1L]], "R ") &&
    !startsWith(result[[1L]], R.version.string)
}

passed <- c(
  devtools = reaches(quote(devtools::install(dir, upgrade = FALSE, dependencies = FALSE))),
  pak = reaches(quote(pak::local_install(dir, ask = FALSE, dependencies = FALSE))),
  renv = reaches(quote(renv::install(dir, prompt = FALSE))),
  "over itself" = installs_over_itself(),
  "another R" = spares_another_r()
)
print(passed)
finish(sum(passed), sum(!passed))
