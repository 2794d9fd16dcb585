\name{disassemble}
\alias{disassemble}
\title{Dump bytecode}
\description{
  Prints the instructions and constants of bytecode as \code{\link[compiler]{disassemble}}
  in the \pkg{compiler} package does. \code{\link{dis}} is easier to read.
}
\usage{disassemble(code)}
\arguments{
  \item{code}{a compiled closure or a bytecode object.}
}
\value{The printed list, invisibly.}
\examples{
disassemble(cmpfun(function(x) x + 1))
}
