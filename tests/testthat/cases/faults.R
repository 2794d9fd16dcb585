# Code whose value under compiler::cmpfun() differs from the interpreter's. Each is the body
# of a function without arguments, defined in a namespace, with the interpreter's value.
fault <- function(code, right) list(code = code, right = right)

list(
  # fastcmp gives the right value.
  repaired = list(
    "break-in-assigned-value" = fault(
      "{ x <- 1:3; suppressWarnings(for (i in 1:3) x[i] <- if (i == 2) break else 0L); x }",
      c(0L, 2L, 3L)
    ),
    "next-in-assigned-value" = fault(
      "{ x <- 1:3; identity(for (i in 1:3) x[i] <- if (i == 2) next else 0L); x }",
      c(0L, 2L, 0L)
    ),
    "next-in-nested-value" = fault(
      "{ x <- y <- 1:2; c(for (i in 1:2) x[i] <- y[i] <- -switch(i, next, 5L)); c(x, y) }",
      c(1L, -5L, 1L, -5L)
    ),
    "next-in-inner-sequence" = fault(
      "{ r <- 0; for (i in 1:3) for (j in 1:(if (i == 2) next else i)) r <- r + j; r }",
      7
    ),
    "break-in-sequence-under-repeat" = fault(
      "{ r <- 0; repeat for (j in c(if (r > 1) break else 1)) r <- r + j; r }",
      2
    ),
    "break-leaves-wrong-loop" = fault(
      "{ r <- NULL
         for (k in 1:2) {
           eval(1)
           for (i in 1:3) for (j in identity(if (i == 2) break else i)) r <- c(r, j)
         }
         r }",
      c(1L, 1L)
    ),
    "pool-negative-zero" = fault("{ a <- 0; b <- -0; 1/b }", -Inf),
    "pool-zero-in-vector" = fault("{ a <- c(1, 0); b <- c(1, -0); 1/b[2] }", -Inf),
    "pool-complex-zero" = fault("{ a <- -1 + 0i; b <- Conj(-1 + 0i); sign(Arg(b)) }", -1),
    "assign-hides-local" = fault('{ nm <- "z"; assign(nm, pi <- 3); pi }', 3),
    "delayed-assign-hides-local" = fault(
      '{ delayedAssign("z", T <- 0, environment()); z; T }',
      0
    ),
    "local-stop-returns" = fault(
      "{ stop <- function(...) 1:3; tryCatch(for (i in 1:3) switch(1, , 2), error = class) }",
      c("simpleError", "error", "condition")
    )
  ),

  # How compiled R behaves for everybody: fastcmp keeps the reference's bytes.
  kept = list(
    "runtime-binding" = fault("{ eval(quote(T <- 0)); T }", 0),
    "local-parent-frame" = fault("identical(local(parent.frame()), environment())", FALSE),
    "no-tmp-variable" = fault(
      '{ `g<-` <- function(x, value) exists("*tmp*", parent.frame(), inherits = FALSE)
         x <- 1; g(x) <- 1; x }',
      TRUE
    ),
    "log-missing-base" = fault("(function(x, b) log(x, b))(1)", 0),
    "return-assignment" = fault("withVisible((function() return(x <- 1))())$visible", FALSE),
    "fold-freezes-options" = fault(
      '{ o <- options(scipen = 100); on.exit(options(o)); c(1e5, "a") }',
      c("100000", "a")
    ),
    "break-through-base-eval" = fault("{ e <- quote(break); for (i in 1:3) base::eval(e); i }", 1L)
  ),

  # The cases of edge.R that hold a repaired pattern.
  edge_cases = c(
    "fold-complex",
    "fold-nan-zero",
    "literal-encodings",
    "literal-negative-zero",
    "locals-assign-forms",
    "loop-break-in-inner-seq",
    "loop-next-in-assign-value"
  )
)
