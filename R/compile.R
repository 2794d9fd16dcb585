# The exports of the compiler package. Those that compile nothing are its own, so that
# options and files are one and the same for both packages.

cmpfun <- function(f, options = NULL) .Call(C_cmpfun, f, options)

compile <- function(e, env = .GlobalEnv, options = NULL, srcref = NULL) {
  .Call(C_compile, e, env, options, srcref)
}

loadcmp <- function(file, envir = .GlobalEnv, chdir = FALSE) {
  compiler::loadcmp(file, envir, chdir)
}

disassemble <- function(code) compiler::disassemble(code)

getCompilerOption <- function(name, options = NULL) compiler::getCompilerOption(name, options)

setCompilerOptions <- function(...) compiler::setCompilerOptions(...)

enableJIT <- function(level) {
  previous <- compiler::enableJIT(level)
  if (compiler::enableJIT(-1L) > 0L && isTRUE(level[1L] > 0)) {
    options(fastcmp.jit = TRUE)
  }
  previous
}

compilePKGS <- function(enable) {
  previous <- compiler::compilePKGS(enable)
  if (isTRUE(as.logical(enable)[1L])) {
    options(fastcmp.jit = TRUE)
  }
  previous
}

# Called from C.
deparses_as_block <- function(body) body[1L] == "{"
