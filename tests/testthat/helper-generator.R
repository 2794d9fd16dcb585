# Seeded generators of R functions.

pick <- function(x) x[[sample.int(length(x), 1L)]]
chance <- function(p) stats::runif(1L) < p
words <- function(text) strsplit(trimws(text), "[[:space:]]+")[[1L]]

# Wild code is only compiled, never run: it reaches every handler, well formed or not.
wild_heads <- list(
  "0" = words("break next baseenv globalenv browser f"),
  "1" = words(
    "( - + ! exp sqrt floor gamma cospi log is.null is.name is.integer is.double is.object
    is.character is.complex is.logical is.symbol seq_len seq_along return repeat local
    quote expression bquote eval evalq source typeof nchar drop which.max abs Conj c
    length missing ~ require f dnorm"
  ),
  "2" = words(
    "+ - * / ^ == != < <= >= > & | && || : %% log [ [[ $ @ :: ::: while if c rep seq.int
    round max atan2 inherits match vector identical rep_len assign delayedAssign with
    standardGeneric g"
  ),
  "3" = words("if [ [[ { switch .Call c list nchar matrix lapply sum rep paste f"),
  "5" = words("{ switch [ [[ .Call c g")
)
wild_names <- words(
  "x y z x y i pi T F ... ..1 ..2 c sqrt stop quote local expression unbound *tmp*"
)
wild_tags <- words("a b a x n na type times each length.out by drop EXPR value recursive use.names")
wild_constants <- list(
  0,
  1,
  2,
  3L,
  1L,
  -1,
  0.5,
  11,
  TRUE,
  FALSE,
  NULL,
  NA,
  NA_real_,
  NaN,
  Inf,
  NA_integer_,
  1i,
  "a",
  "x",
  "c",
  "\u00e9",
  50000L,
  c(a = 1),
  1:3,
  c("a", "b"),
  list(1),
  as.raw(1),
  sum,
  factor("u")
)

wild_leaf <- function() if (chance(0.55)) as.name(pick(wild_names)) else pick(wild_constants)

wild_call <- function(head, count, depth) {
  if (chance(0.06)) {
    count <- sample(0:4, 1L)
  }
  args <- lapply(seq_len(count), function(i) if (chance(0.02)) substitute() else wild_code(depth))
  tagged <- stats::runif(count) < if (identical(head, quote(switch))) 0.6 else 0.08
  if (any(tagged)) {
    names(args) <- ifelse(tagged, sample(wild_tags, count, TRUE), "")
  }
  as.call(c(list(head), args))
}

wild_place <- function(depth) {
  if (depth <= 0L || chance(0.4)) {
    return(if (chance(0.03)) wild_leaf() else as.name(pick(c(wild_names, "for", "if", "[<-", "{"))))
  }
  head <- pick(alist(`[`, `[`, `[[`, `$`, `$`, `@`, names, f, base::attr))
  place <- wild_call(head, sample(c(1L, 2L, 2L, 2L, 3L, 4L), 1L), depth - 1L)
  if (length(place) > 1L) {
    place[2L] <- list(wild_place(depth - 1L))
  }
  place
}

wild_function <- function(depth) {
  formals <- lapply(
    sample(c(words("x y ... c pi quote"), "{", "("), sample(0:3, 1L)),
    function(name) {
      structure(
        list(if (name == "..." || chance(0.7)) substitute() else wild_code(depth - 1L)),
        names = name
      )
    }
  )
  call("function", as.pairlist(do.call(c, formals)), wild_code(depth), NULL)
}

wild_code <- function(depth) {
  if (depth <= 0L || chance(0.15)) {
    return(wild_leaf())
  }
  depth <- depth - 1L
  arity <- sample(names(wild_heads), 1L, prob = c(1, 5, 6, 3, 1))
  switch(
    sample(6L, 1L, prob = c(30, 7, 2, 2, 1, 1)),
    wild_call(as.name(pick(wild_heads[[arity]])), as.integer(arity), depth),
    call(pick(c("<-", "<-", "=", "<<-")), wild_place(depth + 1L), wild_code(depth)),
    call("for", as.name(pick(wild_names)), wild_code(depth), wild_code(depth)),
    wild_function(depth),
    wild_call(wild_code(depth), 1L, depth),
    as.call(c(quote(.Internal), wild_call(pick(alist(paste0, lapply, nchar, nosuch)), 2L, depth)))
  )
}

wild_closure <- function() {
  env <- switch(
    sample(5L, 1L),
    globalenv(),
    .BaseNamespaceEnv,
    asNamespace("stats"),
    asNamespace("stats"),
    list2env(list(c = 1, sqrt = 2, z = 3, "+" = `-`), parent = .BaseNamespaceEnv)
  )
  code <- wild_function(sample(2:4, 1L))
  if (is.function(code[[3L]])) {
    code[[3L]] <- call("(", code[[3L]])
  } # R refuses such a body
  f <- eval(code, baseenv()) |> `environment<-`(env)
  kept <- if (chance(0.3)) tryCatch(with_srcrefs(f), error = function(e) NULL)
  if (is.null(kept)) f else kept
}

# Tame code ends, and has a number as its value. Templates take N for another such
# expression, L for one in a new loop, and F for one in a new function.
tame_templates <- as.list(parse(
  keep.source = FALSE,
  text = c(
    "N + N",
    "N * N",
    "-N",
    "(N)",
    "1 / N",
    "max(N, N)",
    "sign(N)",
    "abs(N)",
    "log(abs(N) + 1, 2)",
    "if (isTRUE(N > 1)) N else N",
    "if (isTRUE(N < 2 && N > 0 || N == 1)) N else 4",
    "{ N; N }",
    "{ N; N; N }",
    "a <- N",
    "b = N",
    "pi <- N",
    "v[2] <- N",
    "v[[sign(N) %in% 1 + 1]] <- N",
    "l$p[1] <- N",
    "l[['q']] <- N",
    "m[1, 2] <- N",
    "m[, 1] <- N",
    "attr(v, 'k')[1] <- N",
    "v[1 + is.na(N)]",
    "c(N, N)[[2]]",
    "list(k = N)$k",
    "identity(N)",
    "suppressWarnings(N)",
    "sum(c(N, N))",
    "assign(pick, pi <- N)",
    "assign('a', N)",
    "switch(sign(N) %in% 1 + 1, N, N)",
    "switch(if (isTRUE(N > 1)) 'p' else 'r', p = , q = N, N)",
    "{ for (i in 1:3) L; a }",
    "{ for (j in c(N, 2)) L; b }",
    "{ for (i in 1:2) { eval(1); L }; a }",
    "{ k <- 0; while ((fuel <- fuel - 1) > 0 && (k <- k + 1) < 3) L; k }",
    "{ repeat { if ((fuel <- fuel - 1) < 0) break; L }; b }",
    "length(for (i in 1:3) L)",
    "(function(a, z = 2) { fuel <- 5; F })(N)",
    "local({ fuel <- 5; G })",
    "{ count <<- count + 1; N }",
    "tryCatch(N, finally = b <- b + 1)"
  )
))
tame_leaves <- alist(a, b, pi, v[2], l$q, m[1, 2], 0, -0, 1, 2, 3L, 2 * 3)

tame_code <- function(depth, in_loop = FALSE, may_return = TRUE) {
  if (depth <= 0L || chance(0.1)) {
    exits <- c(if (in_loop) alist(break, next), if (may_return && chance(0.2)) alist(return(a)))
    leaf <- pick(tame_leaves)
    exit <- length(exits) > 0L && chance(0.3)
    return(if (exit) bquote(if ((count <<- count + 1) %% 2) .(pick(exits)) else .(leaf)) else leaf)
  }
  fill <- function(code) {
    if (is.call(code)) {
      return(as.call(lapply(as.list(code), fill)))
    }
    switch(
      if (is.symbol(code)) paste0("_", code) else "",
      `_N` = tame_code(depth - 1L, in_loop, may_return),
      `_L` = tame_code(depth - 1L, TRUE, may_return),
      `_F` = tame_code(depth - 1L),
      `_G` = tame_code(depth - 1L, may_return = FALSE),
      code
    )
  }
  fill(pick(tame_templates))
}

tame_closure <- function() {
  body <- bquote({
    count <<- 0
    a <- b <- 1
    fuel <- 8
    v <- c(1, 2, 3)
    l <- list(p = 1, q = 2)
    m <- diag(2)
    list(.(tame_code(sample(2:4, 1L))), a, b, pi, v, l, m, count)
  })
  env <- list2env(list(count = 0, pick = "z"), parent = pick(list(globalenv(), .BaseNamespaceEnv)))
  as.function(list(body), env)
}

value_of <- function(f) without_jit(tryCatch(suppressWarnings(f()), error = function(e) "error"))

# The program of a seed: odd seeds give wild ones, even seeds tame ones.
generated <- function(seed) {
  set.seed(seed)
  list(
    f = if (seed %% 2L == 1L) wild_closure() else tame_closure(),
    is_tame = seed %% 2L == 0L,
    options = list(optimize = sample(0:3, 1L, prob = c(1, 2, 4, 4)), suppressAll = chance(0.3))
  )
}

check_generated <- function(program) {
  f <- program$f
  if (program$is_tame) {
    compiled <- outcome(fastcmp::cmpfun, f, program$options)$value
    if (!identical(value_of(compiled), value_of(f), num.eq = FALSE)) {
      return("other value")
    }
  }
  verdict(f, program$options)
}

# A smallest program that fails in the same way: parts of the body give way to their parts.
shrink <- function(program) {
  target <- check_generated(program)
  fails <- function(code) {
    program$f <- as.function(c(formals(program$f), list(code)), environment(program$f))
    check_generated(program) == target
  }
  smaller <- function(code) {
    parts <- if (is.call(code)) which(vapply(as.list(code), is.call, NA))
    within <- function(i) {
      lapply(c(list(1), smaller(code[[i]])), function(part) `[[<-`(code, i, part))
    }
    c(as.list(code)[parts], unlist(lapply(parts, within), FALSE))
  }
  code <- body(program$f)
  while (!is.null(simpler <- Find(fails, smaller(code)))) {
    code <- simpler
  }
  code
}
