\name{cmpfun}
\alias{cmpfun}
\alias{compile}
\title{Compile a function or an expression}
\description{
  Replacements for \code{\link[compiler]{cmpfun}} and \code{\link[compiler]{compile}} of
  the \pkg{compiler} package. They give the same bytes, notes and errors, apart from the
  differences listed in \link{fastcmp-package}.
}
\usage{
cmpfun(f, options = NULL)
compile(e, env = .GlobalEnv, options = NULL, srcref = NULL)
}
\arguments{
  \item{f}{a function.}
  \item{e}{an expression.}
  \item{env}{the environment in which the expression will be evaluated.}
  \item{options}{a named list that overrides the options of
    \code{\link{setCompilerOptions}} for this call. An invalid value is an error.}
  \item{srcref}{a source reference for the expression, or \code{NULL}.}
}
\value{
  \code{cmpfun} returns a copy of \code{f} with a bytecode body and the same attributes.
  \code{compile} returns a bytecode object for \code{\link{eval}}. A primitive, and code
  that may call \code{\link{browser}}, are returned as they are.
}
\seealso{\code{\link{compare_compilers}}, \code{\link{cmpenv}}, \code{\link{dis}}}
\examples{
total <- cmpfun(function(n) {
  s <- 0
  for (i in seq_len(n)) s <- s + i
  s
})
total(10)

eval(compile(quote(total(3) + 1)))

invisible(cmpfun(function() nchar(unbound, wrong = 1), list(suppressAll = FALSE)))
}
