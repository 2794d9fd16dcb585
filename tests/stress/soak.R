# Checks that many compiles, a third of them failing, leave the process's memory flat. Linux.
# Usage: Rscript tests/stress/soak.R [count]
source("tests/stress/setup.R")

resident <- function() {
  gc()
  as.numeric(gsub("\\D", "", grep("^VmRSS", readLines("/proc/self/status"), value = TRUE))) / 1024
}

# This one fails late, when it holds scratch memory from the heap.
failing <- closure(sprintf(
  "{ %s; function() `if`(x) }",
  paste0("f(x, ", 1:300, ")", collapse = "; ")
))
closures <- list(stats::lm, with_srcrefs(base::outer), failing)
work <- function(count) {
  failures <- 0
  for (i in seq_len(count)) {
    failures <- failures +
      is.null(tryCatch(cmpfun(closures[[i %% 3L + 1L]]), error = function(e) NULL))
  }
  stopifnot(abs(failures - count / 3) <= 1)
}

count <- argument(1L, 200000)
work(5000L)
sizes <- c(
  resident(),
  replicate(4L, {
    work(count / 4)
    resident()
  })
)
cat("Resident MB:", round(sizes, 1L), "\n")
flat <- sizes[5L] - max(sizes[1:2]) < 5
finish(flat, !flat)
