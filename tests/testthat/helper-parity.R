# The oracle is the reference in the running R, compared by serialize().

load_cases <- function(name) {
  source(test_path("cases", name), local = new.env(parent = globalenv()))$value
}

# The value of a file of the benchmarks, whose definitions go into `env`.
source_bench <- function(name, env = new.env(parent = globalenv())) {
  source(system.file("bench", name, package = "fastcmp"), local = env)$value
}

shapes <- function() source_bench("shapes.R")

with_srcrefs <- local({
  source_bench("measure.R", environment())
  with_srcrefs
})

# An uncompiled closure from the text of its definition, or of its body.
closure <- function(text, env = globalenv(), keep = FALSE) {
  if (!startsWith(text[1L], "function")) {
    text <- c("function(x, y, ...)", text)
  }
  eval(parse(text = text, keep.source = keep)[[1L]], env) |> `environment<-`(env)
}

is_compiled <- function(f) typeof(.Call(fastcmp:::C_body, f)) == "bytecode"

bytes <- function(x) serialize(x, NULL)

outcome <- function(compile, ...) {
  notes <- utils::capture.output(
    value <- tryCatch(suppressWarnings(compile(...)), error = identity)
  )
  list(value = value, notes = notes)
}

own_errors <- paste(
  "^bad assignment",
  "^cannot (compile|constant fold)",
  "proper evaluation environment",
  "namespace found within",
  "^(forced|read)$",
  sep = "|"
)

# "same", "repaired", or what differs. Where the reference fails by accident, fastcmp must
# fail too, with any message.
verdict <- function(f, options) {
  ours <- outcome(fastcmp::cmpfun, f, options)
  reference <- outcome(compiler::cmpfun, f, options)
  failed <- c(inherits(reference$value, "error"), inherits(ours$value, "error"))
  if (all(failed)) {
    messages <- c(conditionMessage(reference$value), conditionMessage(ours$value))
    agree <- !grepl(own_errors, messages[1L]) || messages[1L] == messages[2L]
    return(if (agree) "same" else "other message")
  }
  if (any(failed)) {
    return(if (failed[1L]) "only the reference fails" else "only fastcmp fails")
  }
  same_bytes <- identical(bytes(reference$value), bytes(ours$value))
  if (same_bytes && identical(reference$notes, ours$notes)) {
    "same"
  } else if (length(suppressWarnings(fastcmp:::repairs_of(f, options))) > 0L) {
    "repaired"
  } else if (same_bytes) {
    "other notes"
  } else {
    "other bytes"
  }
}

all_options <- function() {
  grid <- expand.grid(optimize = 0:3, suppressAll = c(TRUE, FALSE))
  lapply(seq_len(nrow(grid)), function(i) as.list(grid[i, ]))
}

expect_parity <- function(f, options = all_options(), label = deparse(body(f), nlines = 1L)) {
  expect_identical(unique(vapply(options, verdict, "", f = f)), "same", info = label)
}

without_jit <- function(expr) {
  level <- compiler::enableJIT(0L)
  on.exit(compiler::enableJIT(level))
  expr
}
