# Rscript run.R MODEL COUNTS.csv ITERATIONS DRAWS.csv SEED
# Prints the CPU seconds to compile, adapt and sample; then those for coda's diagnostics.
suppressMessages(library(rjags))
arguments <- commandArgs(trailingOnly = TRUE)
counts <- as.list(read.csv(arguments[2]))
seeds <- lapply(2 * as.integer(arguments[5]) + 1:2, function(k) list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = k))
cpu <- function(work) sum(system.time(work)[1:2])

sampling <- cpu({
  model <- jags.model(arguments[1], counts, seeds, n.chains = 2, n.adapt = 500, quiet = TRUE)
  draws <- coda.samples(model, "kept", as.integer(arguments[3]), progress.bar = "none")
})
checking <- cpu({
  effectiveSize(draws)
  gelman.diag(draws, multivariate = FALSE)
})
write.csv(as.matrix(draws), arguments[4], row.names = FALSE)
cat(sampling, checking)
