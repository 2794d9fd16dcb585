\name{cmpenv}
\alias{cmpenv}
\title{Compile the functions of an environment}
\description{
  Compiles every uncompiled closure bound in an environment, and binds the result in its
  place. Use it after \code{pkgload::load_all()} or \code{\link{source}}, and before
  forking: the children of \code{parallel::mclapply} run with the JIT off.
}
\usage{cmpenv(env, options = NULL)}
\arguments{
  \item{env}{an environment, or the name of a package for its namespace.}
  \item{options}{as for \code{\link{cmpfun}}.}
}
\details{
  Locks stay as they were. For a namespace, the attached exports and the registered S3
  methods are replaced too; copies in other namespaces' imports and S4 method tables are not.

  Active bindings, unforced promises and functions marked by \code{\link{debug}} are left
  alone. Functions that fail to compile stay as they are, and one warning names them.
}
\value{The names of the functions that were compiled, invisibly.}
\examples{
env <- new.env()
env$square <- function(x) x^2
print(cmpenv(env))
env$square
}
