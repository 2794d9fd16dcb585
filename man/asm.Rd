\name{asm}
\alias{asm}
\alias{parse_code}
\alias{compile_bcdf}
\title{Assemble bytecode}
\description{
  \code{parse_code} reads assembly text into a listing, \code{compile_bcdf} verifies and
  assembles a listing, and \code{asm} does both. A refusal is an error that names the line
  or row, and the reason.
}
\usage{
asm(code, expr_default = NULL)
parse_code(code)
compile_bcdf(df, expr_default = NULL)
}
\arguments{
  \item{code}{assembly text, as one string or as a vector of lines.}
  \item{df}{a listing from \code{\link{dis}} or \code{parse_code}, perhaps edited. The
    columns \code{op} and \code{args} are needed, and \code{expr} and \code{line} are used.}
  \item{expr_default}{the expression that R evaluates instead where bytecode is disabled.
    \code{NULL} keeps that of the code that \code{dis} listed, or else gives a call to
    \code{stop}.}
}
\value{
  A bytecode object for \code{\link{eval}}. For an unchanged listing from \code{dis}, it is
  identical to the original. \code{parse_code} returns a listing with the further column
  \code{line}.
}
\seealso{\code{vignette("bytecode", package = "fastcmp")} for the syntax and the instructions.}
\examples{
eval(asm("
  LDCONST 20
  LDCONST 22
  ADD        # the sum of the two values on the stack
  RETURN
"))

listing <- parse_code(c("LDCONST 6", "LDCONST 7", "ADD", "RETURN"))
listing$op[3] <- "MUL"
eval(compile_bcdf(listing))

try(asm(c("LDCONST 1", "ADD", "RETURN")))
}
