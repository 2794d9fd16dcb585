# Time against size, for each shape in shapes.R.

measure_growth <- function(shapes, work = fastcmp::cmpfun) {
  rows <- lapply(names(shapes), function(name) {
    sizes <- if (isTRUE(attr(shapes[[name]], "nests"))) c(400L, 4000L) else c(400L, 4000L, 40000L)
    costs <- vapply(sizes, numeric(2L), FUN = function(n) {
      f <- shapes[[name]](n)
      before <- gc(reset = TRUE)
      result <- work(f)
      heap <- sum((gc()[, "max used"] - before[, "used"]) * c(56, 8)) / 2^20
      c(per_call(function() work(f), 0.05), heap)
    })
    step <- function(x) c(NA, x[-1L] / x[-length(x)])
    data.frame(
      shape = name,
      n = sizes,
      ms = 1e3 * costs[1L, ],
      time_step = step(costs[1L, ]),
      heap_mb = costs[2L, ],
      heap_step = step(costs[2L, ])
    )
  })
  do.call(rbind, rows)
}
