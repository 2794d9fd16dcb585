\name{with_fastcmp}
\alias{with_fastcmp}
\alias{install_packages}
\title{Install packages with fastcmp}
\description{
  \code{with_fastcmp} evaluates an expression while this R, and every R that it starts,
  compiles with fastcmp. \code{install_packages} is \code{\link[utils]{install.packages}}
  under \code{with_fastcmp}.
}
\usage{
with_fastcmp(expr)
install_packages(...)
}
\arguments{
  \item{expr}{an expression, such as a call to an installer.}
  \item{\dots}{the arguments of \code{\link[utils]{install.packages}}.}
}
\details{
  Options and environment variables are restored however \code{expr} ends. No start-up file
  of the user is edited. One small script is kept in
  \code{tools::R_user_dir("fastcmp", "cache")}. The installed packages do not depend on
  fastcmp. \code{vignette("jit", package = "fastcmp")} has the details.
}
\value{The value of \code{expr}, or of \code{install.packages}.}
\examples{
\dontshow{cache <- Sys.getenv("R_USER_CACHE_DIR"); Sys.setenv(R_USER_CACHE_DIR = tempdir())}
with_fastcmp(jit_status()$active)

package <- file.path(tempfile(), "tiny")
dir.create(file.path(package, "R"), recursive = TRUE)
writeLines(c("Package: tiny", "Version: 1.0"), file.path(package, "DESCRIPTION"))
writeLines("export(one)", file.path(package, "NAMESPACE"))
writeLines("one <- function() 1", file.path(package, "R", "one.R"))
library <- tempfile()
dir.create(library)
install_packages(package, lib = library, repos = NULL, type = "source")
\dontshow{Sys.setenv(R_USER_CACHE_DIR = cache)}
}
