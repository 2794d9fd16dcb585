\name{jit_status}
\alias{jit_status}
\alias{enableJIT}
\alias{compilePKGS}
\alias{fastcmp.jit}
\title{fastcmp as R's just-in-time compiler}
\description{
  While the namespace is loaded and \code{options(fastcmp.jit = TRUE)} is set, R compiles
  functions, top-level loops and installed packages with fastcmp. \code{jit_status} says
  whether it does, and how that has gone.

  \code{enableJIT} and \code{compilePKGS} are those of the \pkg{compiler} package, and when
  they switch compiling on, they also set the option.
}
\usage{
jit_status()
enableJIT(level)
compilePKGS(enable)
}
\arguments{
  \item{level}{0 switches the JIT off. From 1 it compiles larger closures, from 2 also some
    small ones, and at 3 top-level loops too. A negative level changes nothing.}
  \item{enable}{whether closures are compiled when they are serialized.}
}
\details{
  The option is read at each compile. If it is unset when the namespace loads, the
  environment variable \env{FASTCMP_JIT} (\samp{true} or \samp{false}) sets it. Any other
  value than \code{TRUE} or \code{FALSE} is reported once and counts as \code{FALSE}. Code
  that fails to compile stays interpreted.

  See \code{vignette("jit", package = "fastcmp")} for a line for \file{.Rprofile}.
}
\value{
  \code{enableJIT} and \code{compilePKGS} return the previous setting. \code{jit_status}
  returns a list that prints as a summary:
  \item{active, reason}{whether fastcmp is the compiler, and if not, why; otherwise \code{NA}.}
  \item{level}{the JIT level.}
  \item{compiles, failed, seconds}{how many of R's compiles have succeeded and failed since
    the namespace was loaded, and the time of all of them.}
  \item{failures}{a data frame of the last ten failures, with the columns \code{code} and
    \code{reason}.}
}
\examples{
old <- options(fastcmp.jit = NULL)
level <- enableJIT(3)
f <- function() for (i in 1:3) i
f()
jit_status()

compilePKGS(compilePKGS(FALSE))
enableJIT(level)
options(old)
}
