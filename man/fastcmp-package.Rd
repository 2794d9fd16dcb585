\name{fastcmp-package}
\alias{fastcmp-package}
\alias{fastcmp}
\docType{package}
\title{A fast bytecode compiler for R}
\description{
  fastcmp gives the same bytes as R's \pkg{compiler} package, except where those would crash
  R, lose code or silently compute a wrong value. This page lists every difference. To get
  started, see \code{vignette("fastcmp")}.
}
\section{Repairs}{
  Only a function that holds one of these patterns gets other bytes, and
  \code{\link{compare_compilers}} reports it as repaired.
  \describe{
    \item{A jump out of the value of a complex assignment,}{in a loop that is itself an
      argument: \code{f(for (i in s) x[i] <- if (a) break else 0)}. R's code leaves a mark on
      the stack, and crashes.}
    \item{A jump in the sequence of an inner \code{for}:}{\code{for (i in s) for (j in f(next)) j}.
      R's code finds no loop, or leaves the wrong one.}
    \item{Constants that differ only in the sign of a zero or in their encoding.}{R keeps the
      first for both, so that \code{1 / -0} can be \code{Inf}.}
    \item{An assignment in the arguments of \code{assign} or \code{delayedAssign}:}{
      \code{assign(name, pi <- 3)}. R misses it, and takes base's \code{pi}. fastcmp also gives
      no note that such a variable is unbound.}
    \item{A local \code{stop} beside a \code{switch} with an empty alternative,}{in a loop or
      an argument. R's code calls that \code{stop} for the error, and corrupts the stack if it
      returns. fastcmp calls base's.}
    \item{A top-level form that mentions \code{browser()}.}{R's \code{cmpfile} drops it;
      fastcmp stores it uncompiled.}
  }
}
\section{Kept}{
  Compiled code differs from interpreted code in these ways with either compiler.
  \itemize{
    \item A binding made at run time, as by \code{eval(quote(T <- 0))}, does not hide what was
      inlined or folded.
    \item \code{local(x)} runs as a function, so \code{parent.frame()} in it is the
      enclosing frame.
    \item A complex assignment makes no variable \code{`*tmp*`}.
    \item \code{log(x, b)} fails if \code{b} is missing.
    \item \code{return(x <- 1)} is visible.
    \item Folding uses the options of the moment: \code{c(1e5, "a")} ignores a later
      \code{scipen}.
    \item A \code{break} that reaches a loop through \code{base::eval}, or through a variable
      evaluated in the sequence of an inner \code{for}, does not find that loop.
    \item Surplus arguments of syntax called as a function, as in \code{`if`(a, 1, 2, 3)}, may
      change the value.
  }
}
\section{Other differences}{
  \itemize{
    \item Where R's compiler fails by accident on malformed code (\dQuote{subscript out of
      bounds}), the message names the call and the fault.
    \item An invalid value in \code{options}, such as \code{optimize = 4}, is an error.
    \item With notes off, the lazy-loaded functions of locked namespaces and packages are not
      loaded just because the code calls them.
    \item \code{options(warnPartialMatchArgs = TRUE)} gives no warning at compile time.
    \item A time limit that expires during a fold or a JIT compile is not swallowed.
    \item Two equal data objects spliced into code stay two constants if they nest more than
      200 levels deep, where comparing them could overflow the C stack.
    \item \code{cmpfile} refuses to overwrite its input under another spelling of the path.
    \item On an R with an unknown bytecode version, the package says so when it loads,
      compiles with the \pkg{compiler} package, and has no listing or assembler.
  }
}
\section{Limits}{
  Code may nest 6,000 calls deep, where R's compiler stops at a few hundred, and may have 10
  million parts (per file, for \code{cmpfile}). Past that, or past what the C stack allows,
  there is an ordinary error, and the JIT leaves the function interpreted. The full depth
  needs the usual stack of 8 MB.

  R's serializer takes time quadratic in the size of one function's bytecode, and space
  quadratic in the nesting of \code{function} and \code{local}.
}
