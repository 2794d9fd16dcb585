# The folds that may signal, called from src/analysis/fold.c.

# Returns list(value) of a call on constants, or NULL if it warns, fails or is too long.
# Forcing `give_up` returns from here, which is much cheaper than tryCatch().
fold_guarded <- function(call, give_up = return(NULL)) {
  withCallingHandlers(
    if (!is_vast(call)) list(eval(call, .BaseNamespaceEnv)),
    warning = function(w) give_up,
    error = function(e) if (!is_time_limit(e)) give_up
  )
}

# Whether a call would allocate a long vector, only for it to be found too long to fold.
is_vast <- function(call) {
  estimate <- switch(as.character(call[[1L]]), rep = rep_length, seq.int = seq_length)
  if (is.null(estimate)) {
    return(FALSE)
  }
  call[[1L]] <- estimate
  isTRUE(eval(call) > 1000)
}

numbers <- function(x) if (is.double(x)) unclass(x) else suppressWarnings(as.double(unclass(x)))

# rep() ignores a length.out or an each that is not finite.
rep_length <- function(x = NULL, times = 1, length.out = NA, each = 1, ...) {
  wanted <- numbers(length.out)[1L]
  if (is.finite(wanted)) {
    return(if (is.null(x)) 0 else wanted)
  }
  times <- numbers(times)
  each <- numbers(each)[1L]
  if (length(times) != 1L) {
    sum(times)
  } else {
    length(x) * times * if (is.finite(each)) each %/% 1 else 1
  }
}

seq_length <- function(from = 1, to = 1, by = 1, length.out = NULL, along.with, ...) {
  if (!missing(along.with)) {
    0
  } else if (!is.null(length.out)) {
    numbers(length.out)[1L]
  } else {
    abs((numbers(to)[1L] - numbers(from)[1L]) / numbers(by)[1L])
  }
}
