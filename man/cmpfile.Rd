\name{cmpfile}
\alias{cmpfile}
\alias{loadcmp}
\title{Compile and load a file}
\description{
  \code{cmpfile} compiles the expressions of a source file, and \code{loadcmp} evaluates
  them. The format is that of \code{\link[compiler]{cmpfile}} in the \pkg{compiler} package:
  either package loads the files of both.
}
\usage{
cmpfile(infile, outfile, ascii = FALSE, env = .GlobalEnv, verbose = FALSE,
        options = NULL, version = NULL)
loadcmp(file, envir = .GlobalEnv, chdir = FALSE)
}
\arguments{
  \item{infile}{the path of a source file.}
  \item{outfile}{the path to write. By default \file{name.R} gives \file{name.Rc}. If the
    call fails, an existing file stays as it was, unless it was empty. Replacing a file needs
    write access to its folder.}
  \item{ascii}{whether to write text.}
  \item{env}{the top-level environment that the code is meant for.}
  \item{verbose}{whether to print what is being compiled.}
  \item{options}{as for \code{\link{cmpfun}}.}
  \item{version}{the version of the format, as for \code{\link{save}}.}
  \item{file}{the path of a compiled file.}
  \item{envir}{the environment to evaluate it in.}
  \item{chdir}{whether to work in the file's folder meanwhile.}
}
\value{\code{NULL}, invisibly.}
\examples{
source <- tempfile(fileext = ".R")
compiled <- tempfile(fileext = ".Rc")
writeLines("double <- function(x) 2 * x", source)
cmpfile(source, compiled)

env <- new.env()
loadcmp(compiled, env)
env$double(21)
}
