library(testthat)
library(fastcmp)

test_check("fastcmp")
