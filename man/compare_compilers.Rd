\name{compare_compilers}
\alias{compare_compilers}
\alias{print.fastcmp_comparison}
\title{Check fastcmp against R's compiler}
\description{
  Compiles closures with both compilers, times them, and compares the results by
  \code{\link{serialize}}. A long interactive run shows a progress bar.
}
\usage{
compare_compilers(x, options = NULL)

\method{print}{fastcmp_comparison}(x, ..., max = 5L)
}
\arguments{
  \item{x}{a closure, an environment, or the names of packages. Promises in an environment
    are forced; active bindings are skipped.}
  \item{options}{as for \code{\link{cmpfun}}. If notes are on, they are compared and not
    printed.}
  \item{\dots}{ignored.}
  \item{max}{how many differences to print.}
}
\value{
  A data frame that prints as a summary, with one row per closure:
  \item{name}{its name.}
  \item{same}{whether the bytes and notes are the same, or both compilers stop with the same
    message.}
  \item{status}{\code{"same"}; \code{"repaired"} if the closure holds a pattern that R's
    compiler gets wrong (see \link{fastcmp-package}); or \code{"different"}.}
  \item{reference_seconds, fastcmp_seconds}{the times of one compile with each.}
  \item{detail}{the reason for a repair, or the first place that differs, as rows of
    \code{\link{dis}}.}
}
\examples{
compare_compilers("splines")

compare_compilers(function() c(1 / 0, g(0), g(-0), 0, -0))
}
