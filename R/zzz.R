# The package's state between calls.
the <- new.env(parent = emptyenv())

unknown_bytecode <- "this version of R has a bytecode format that fastcmp does not know"

.onLoad <- function(libname, pkgname) {
  # R loads a library built for another version, whose tables would be wrong here.
  built <- .Call(C_built_for)
  if (!startsWith(built, paste0(R.version$major, ".", as.integer(R.version$minor), "."))) {
    stop("fastcmp was built for R ", built, ": install it again for this version of R")
  }
  namespace <- topenv()
  the$failures <- character()
  the$native <- .Call(C_start, namespace, asNamespace("compiler")$compilerOptions)
  default_option()
  if (nzchar(Sys.getenv("R_INSTALL_PKG"))) {
    reg.finalizer(the, report_install, onexit = TRUE)
  }
  # Last, so that a load which is cut short leaves R's bindings alone.
  if (the$native) install_hooks() else delegate(namespace)
}

.onUnload <- function(libpath) {
  if (the$native) {
    bind_hooks(the$stock)
  }
  the$native <- FALSE
  if (.Call(C_stop)) library.dynam.unload("fastcmp", libpath)
}

delegate <- function(namespace) {
  packageStartupMessage("fastcmp: ", unknown_bytecode, ", so R's own compiler is used")
  list2env(mget(c("cmpfun", "compile", "cmpfile"), asNamespace("compiler")), namespace)
}
