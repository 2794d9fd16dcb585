\name{dis}
\alias{dis}
\alias{disq}
\alias{as.character.fastcmp_listing}
\title{List bytecode}
\description{
  Lists the instructions of some code, which is compiled first if need be. \code{disq}
  quotes its argument.
}
\usage{
dis(x, incl_expr = FALSE)
disq(x, incl_expr = FALSE)

\method{as.character}{fastcmp_listing}(x, incl_expr = FALSE, ...)
}
\arguments{
  \item{x}{a closure, a bytecode object or an expression; for \code{as.character}, a listing.}
  \item{incl_expr}{whether to include the stored expressions.}
  \item{\dots}{ignored.}
}
\value{
  A data frame of class \code{"fastcmp_listing"}, with a row for each instruction, label and
  end of a nested block. It prints aligned, with source lines where there are any.
  \item{depth}{how many promises and closures enclose the row.}
  \item{pc}{the offset in the code of that block.}
  \item{opcode, op}{the number and the name of the instruction. For other rows, \code{NA}
    and the label or the mark of the end.}
  \item{args}{a list of the operands: \code{NULL}, the one operand, or a list of them.}
  \item{expr}{if asked for, a list of the stored expressions.}

  \code{as.character} returns the lines of assembly text for \code{\link{asm}}. A constant
  that text cannot hold, such as an environment, is an error.
}
\seealso{\code{vignette("bytecode", package = "fastcmp")}}
\examples{
dis(function(x) if (x > 0) paste(x, "up"))

listing <- disq(sin(x), incl_expr = TRUE)
listing$op
as.character(listing, incl_expr = TRUE)
}
