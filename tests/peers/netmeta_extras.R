# Writes netmeta_extras.json. From the repository's root: Rscript tests/peers/netmeta_extras.R
suppressMessages(library(netmeta))

# A row for each pair of treatments, with effects as treatment1 minus treatment2.
by_pair <- function(fit) {
  split <- netsplit(fit, sep.trts = "|")
  ends <- do.call(rbind, strsplit(split$comparison, "|", fixed = TRUE))
  model <- function(kind) {
    part <- function(name) split[[paste0(name, kind)]]
    data.frame(
      treatment1 = ends[, 1], treatment2 = ends[, 2], trials = split$k,
      direct_share = part("prop."),
      network = part("")$TE, network_se = part("")$seTE,
      lower = part("")$lower, upper = part("")$upper,
      direct = part("direct.")$TE, direct_se = part("direct.")$seTE,
      indirect = part("indirect.")$TE, indirect_se = part("indirect.")$seTE,
      difference = part("compare.")$TE, p_value = part("compare.")$p
    )
  }
  random <- cbind(model("random"), predictive_se = fit$seTE.predict[ends])
  list(tau = fit$tau, Q = fit$Q, I2 = fit$I2, p = fit$pval.Q, common = model("common"), random = random)
}

fit_of <- function(arms, sm) {
  pairs <- switch(sm,
    MD = ,
    SMD = pairwise(treatment, mean = mean, sd = sd, n = n, studlab = study, data = arms, sm = sm),
    IRR = pairwise(treatment, event = events, time = n, studlab = study, data = arms, sm = sm),
    pairwise(treatment, event = events, n = n, studlab = study, data = arms, sm = sm)
  )
  by_pair(netmeta(pairs, method.tau = "DL"))
}

smoking <- read.csv("data/smoking.csv")
diabetes <- read.csv("data/diabetes.csv")
# Made-up counts: zero arms, lone full arms, a trial of full arms only, and three-arm trials.
edges <- read.csv("tests/peers/made_up_edge_cases.csv")

results <- list(
  netmeta = as.character(packageVersion("netmeta")),
  "smoking OR" = fit_of(smoking, "OR"),
  "diabetes MD" = fit_of(diabetes, "MD"),
  "diabetes SMD" = fit_of(diabetes, "SMD"),
  "edges RR" = fit_of(edges, "RR"),
  "edges OR" = fit_of(edges, "OR"),
  "edges RD" = fit_of(edges, "RD"),
  "edges IRR" = fit_of(edges, "IRR")
)
jsonlite::write_json(
  results, "tests/peers/netmeta_extras.json",
  auto_unbox = TRUE, digits = 8, pretty = TRUE, dataframe = "columns", na = "null"
)
