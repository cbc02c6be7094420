# Rscript run.R FOLDER SECONDS
# FOLDER holds model.bug, arms.csv and settings.csv. Two chains sample for about SECONDS of CPU
# time; their draws go to chain1.csv and chain2.csv, and the CPU seconds used are printed.
suppressMessages(library(rjags))
load.module("glm", quiet = TRUE)
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
seconds <- as.numeric(arguments[2])

arms <- read.csv("arms.csv")
first <- which(!duplicated(arms$study))
data <- c(as.list(arms), as.list(read.csv("settings.csv")), list(
  arms = nrow(arms), trials = length(first), treatments = max(arms$treatment),
  first = first, last = c(first[-1] - 1, nrow(arms))
))
inits <- lapply(1:2, function(chain) list(
  .RNG.name = "base::Mersenne-Twister", .RNG.seed = chain, tau = data$tau_limit * chain / 10
))

cpu <- function() sum(proc.time()[1:2])
started <- cpu()
model <- jags.model("model.bug", data, inits, n.chains = 2, n.adapt = 200, quiet = TRUE)
ready <- cpu()
update(model, 300, progress.bar = "none")
iterations <- ceiling(300 * seconds / (cpu() - ready))
draws <- coda.samples(model, c("d", "tau"), iterations, progress.bar = "none")
cat(cpu() - started)
for (chain in 1:2) write.csv(draws[[chain]], sprintf("chain%d.csv", chain), row.names = FALSE)
