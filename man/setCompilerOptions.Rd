\name{setCompilerOptions}
\alias{setCompilerOptions}
\alias{getCompilerOption}
\title{Compiler options}
\description{
  Get and set the options that fastcmp shares with the \pkg{compiler} package: a change made
  through either package applies to both.
}
\usage{
getCompilerOption(name, options = NULL)
setCompilerOptions(...)
}
\arguments{
  \item{name}{the name of an option.}
  \item{options}{a named list to look in first.}
  \item{\dots}{named values to set.}
}
\details{
  \describe{
    \item{\code{optimize}}{0 inlines nothing. 1 inlines base's functions, behind a check at
      run time unless the code is in a namespace. 2, the default, drops that check for
      syntax such as \code{if} and \code{+}, and 3 drops it for everything.}
    \item{\code{suppressAll}}{\code{FALSE} prints notes about doubtful code.}
    \item{\code{suppressUndefined}}{\code{TRUE}, or a vector of names, omits notes about
      unbound variables and functions.}
    \item{\code{suppressNoSuperAssignVar}}{\code{TRUE} omits notes about \code{<<-} to an
      unbound variable.}
  }
}
\value{
  The value of the option; for \code{setCompilerOptions}, invisibly, a list of the previous
  values.
}
\examples{
old <- setCompilerOptions(optimize = 3)
getCompilerOption("optimize")
compiler::getCompilerOption("optimize")
do.call(setCompilerOptions, old)
}
