test_that("a listing has the documented columns", {
  listing <- disq(
    {
      x <- 1
      y <- "a"
      x + y
    },
    incl_expr = TRUE
  )
  expect_identical(names(listing), c("depth", "pc", "opcode", "op", "args", "expr"))
  expect_identical(listing$pc, c(1L, 3L, 5L, 6L, 8L, 10L, 11L, 13L, 15L, 17L))
  expect_identical(listing$opcode, c(16L, 22L, 4L, 16L, 22L, 4L, 20L, 20L, 44L, 1L))
  expect_identical(listing$args[1:4], list(1, quote(x), NULL, "a"))
  expect_identical(listing$expr[8:9], list(NULL, quote(x + y)))
  expect_identical(names(disq(1)), names(listing)[1:5])
})

test_that("the opcode table is the reference's", {
  table <- fastcmp:::opcode_table()
  expect_identical(paste0(table$op, ".OP"), compiler:::Opcodes.names)
  expect_identical(
    table$size - 1,
    unname(unlist(compiler:::Opcodes.argc))
  )
})

test_that("dis() takes closures, bytecode and expressions", {
  ops <- c("GETVAR", "RETURN")
  for (x in list(closure("x"), cmpfun(closure("x")), compile(quote(x)), quote(x), expression(x))) {
    expect_identical(dis(x)$op, ops)
  }
  expect_identical(dis(expression(x, y))$op, c("GETVAR", "POP", ops))
  expect_error(dis(sum), "primitive")
  expect_error(disq(browser()), "browser")
})

test_that("a listing prints nested, with labels and source lines", {
  f <- closure(c("function(x) {", "  if (x) g(x)", "  2", "}"), keep = TRUE)
  expect_identical(
    utils::capture.output(dis(f)),
    c(
      "# 2: if (x) g(x)",
      " 1  GETVAR       x",
      " 3  BRIFNOT      @label1",
      " 6  GETFUN       g",
      " 8  MAKEPROM",
      " 1    GETVAR     x",
      " 3    RETURN",
      "    ENDMAKEPROM",
      "10  CALL",
      "12  GOTO         @label2",
      "    @label1",
      "14  LDNULL",
      "    @label2",
      "15  POP",
      "# 3: 2",
      "16  LDCONST      2",
      "18  RETURN"
    )
  )
  expect_match(utils::capture.output(dis(f, TRUE))[9L], "CALL +[$]{2} g[(]x[)]")
  expect_match(utils::capture.output(dis(f)[c("pc", "op")])[1L], "pc +op")
})

test_that("damaged bytecode is refused", {
  make <- function(words, ...) {
    eval(
      str2lang(".Internal(mkCode(words, constants))"),
      list(words = as.integer(c(12, words)), constants = list(...))
    )
  }
  damaged <- list(
    make(1),
    make(c(16, 5, 1), 1),
    make(c(2, 99), 1),
    make(c(118, 0, 77), 1),
    make(c(41, 0), 1),
    make(c(102, 0, 0, 0, 0), "a"),
    make(0, 1)
  )
  for (code in damaged) {
    expect_error(dis(code), "damaged")
  }
})

real_closures <- function(by) {
  closures <- Filter(is_compiled, fastcmp:::closures_of(c("base", "stats", "tools")))
  closures[seq(1L, length(closures), by)]
}

test_that("a listing assembles to identical bytecode", {
  kept <- Filter(Negate(is.null), lapply(real_closures(40L), with_srcrefs))
  generated <- lapply(seq(2L, 400L, 2L), function(seed) generated(seed)$f)
  closures <- c(real_closures(4L), kept, generated, lapply(shapes(), function(shape) shape(300L)))
  same <- vapply(closures, FUN.VALUE = NA, function(f) {
    code <- .Call(fastcmp:::C_body, cmpfun(f))
    identical(compile_bcdf(dis(code)), code) && identical(compile_bcdf(dis(code, TRUE)), code)
  })
  expect_identical(which(!unname(same)), integer())
})

test_that("text assembles to the same instructions, which behave the same", {
  for (f in real_closures(40L)) {
    text <- as.character(dis(f), incl_expr = TRUE)
    expect_identical(as.character(dis(asm(text))), as.character(dis(f)))
    expect_identical(as.list(parse_code(text))[1:4], as.list(dis(f))[1:4])
  }
  for (seed in seq(2L, 200L, 2L)) {
    f <- generated(seed)$f
    twin <- as.function(list(asm(as.character(dis(f), incl_expr = TRUE))), environment(f))
    expect_identical(value_of(twin), value_of(f), info = seed)
  }
})

test_that("constants come back from text exactly, or not at all", {
  through_text <- function(value) {
    eval(asm(as.character(dis(call("identity", value)), incl_expr = FALSE)))
  }
  values <- list(
    0.1 + 0.2,
    -0,
    c(a = -0, b = NA),
    complex(real = 1 / 3, imaginary = -0),
    NA_character_,
    "a\"#$$\n\u00e9",
    1:3,
    character(),
    as.raw(1),
    factor("u"),
    list(a = quote(x), b = NULL),
    matrix(1:4, 2L),
    -Inf,
    pairlist(a = 1),
    formals(identity),
    c("\\a" = "b")
  )
  for (value in values) {
    expect_true(identical(through_text(value), value, num.eq = FALSE), info = deparse(value))
  }
  for (value in list(globalenv(), sum, list(new.env()))) {
    expect_error(through_text(value), "row 2: text cannot hold")
  }
  imaginary <- quote(quote(f(2 * 1i, a = 0.5i, )))
  expect_identical(eval(asm(as.character(dis(imaginary, TRUE)))), imaginary[[2L]])
  expect_error(as.character(dis(call("quote", identity))), "text cannot hold")
})

test_that("an edited listing assembles as edited", {
  listing <- dis(quote({
    x <- 1
    identity(x + 2)
  }))
  listing$args[[which(listing$op == "LDCONST")[2L]]] <- 10
  expect_identical(eval(compile_bcdf(listing)), 11)
  listing$op[listing$op == "ADD"] <- "SUB"
  expect_identical(eval(compile_bcdf(listing)), -9)
  expect_error(compile_bcdf(listing[-1L, ]), "row 1: SETVAR needs a value")
  listing <- disq(function(a = 1) a)
  listing$args[[1L]] <- as.pairlist(list(a = 5))
  expect_identical(eval(compile_bcdf(listing))(), 5)
  listing$args[[1L]] <- 1
  expect_error(compile_bcdf(listing), "needs formals")
  expect_error(compile_bcdf(data.frame(op = "POP")), "list column 'args'")
})
