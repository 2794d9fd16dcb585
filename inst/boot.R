# Every R started under fastcmp::with_fastcmp() runs this first, with only base loaded.
# It must never stop that R: at worst, R's own compiler stays in charge.
try(
  silent = TRUE,
  local({
    variable <- function(name) Sys.getenv(paste0("FASTCMP_", name))
    if (identical(variable("R"), paste(R.version.string, R.home()))) {
      # R --vanilla CMD INSTALL blanks R_ENVIRON, on which its own children depend.
      if (!nzchar(Sys.getenv("R_ENVIRON"))) {
        Sys.setenv(R_ENVIRON = variable("ENVIRON"))
      }
      try(silent = TRUE, {
        loadNamespace("fastcmp", lib.loc = c(variable("LIBRARY"), .Library))
        options(fastcmp.jit = TRUE)
      })
    } else if (Sys.getenv("R_ENVIRON") == variable("ENVIRON") && !nzchar(variable("OWN_ENVIRON"))) {
      # Another R has missed its own site file, which the user's file overrides.
      user <- c(Sys.getenv("R_ENVIRON_USER"), ".Renviron", "~/.Renviron")
      files <- c(file.path(R.home("etc"), "Renviron.site"), user[file.exists(user)][1L])
      if (!any(c("--vanilla", "--no-environ") %in% commandArgs())) {
        lapply(files[file.exists(files)], readRenviron)
      }
    }

    # R_TESTS had another use here, as it has in the tests of R CMD check.
    displaced <- variable("TESTS")
    Sys.unsetenv("FASTCMP_TESTS")
    if (displaced != Sys.getenv("R_TESTS") && file.exists(displaced)) source(displaced)
  })
)
