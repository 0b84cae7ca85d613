# Writes the expected values that the tests compare with, so that the tests need no R.
#
#   apt-get install r-cran-factominer r-cran-ca r-cran-fpc r-cran-jsonlite
#   Rscript tests/reference/make_reference.R
#
# children and tea come with FactoMineR (Husson, Josse, Le and Mazet), smoke with ca (Greenacre and Nenadic),
# and USArrests with R. The other tables are simulated.

suppressMessages({ library(FactoMineR); library(jsonlite) })
save <- function(name, value) {
  write_json(value, file.path("tests/reference", paste0(name, ".json")), digits = I(14), auto_unbox = TRUE, na = "null")
}
plain <- function(x) unname(as.matrix(x))
aids <- function(x) list(coord = plain(x$coord), contrib = plain(x$contrib) / 100, cos2 = plain(x$cos2))
frame <- function(x) list(rows = rownames(x), columns = colnames(x), values = plain(x))

correspondence <- function(name, table, ks) {
  ca <- CA(table, ncp = Inf, graph = FALSE)
  trees <- lapply(ks, function(k) HCPC(ca, nb.clust = k, consol = FALSE, graph = FALSE, description = FALSE, min = 2))
  classes <- lapply(trees, function(tree) as.integer(tree$data.clust[rownames(table), "clust"]))
  save(name, list(
    table = frame(table), eigenvalues = unname(ca$eig[, 1]), rows = aids(ca$row), columns = aids(ca$col),
    row_inertia = unname(ca$row$inertia), column_inertia = unname(ca$col$inertia),
    levels = trees[[1]]$call$t$inert.gain, classes = setNames(classes, ks),
    suggested = if (nrow(table) > 6) HCPC(ca, nb.clust = -1, consol = FALSE, graph = FALSE)$call$t$nb.clust else NA
  ))
}

data(children)
data(smoke, package = "ca")
correspondence("children", children[1:14, 1:5], 2:5)
correspondence("smoke", smoke, 2:3)

set.seed(1)
shapes <- matrix(rgamma(4 * 6, 3), 4)
large <- t(sapply(1:1200, function(i) rpois(6, exp(rnorm(1, 6, 1)) * shapes[i %% 4 + 1, ] * rgamma(6, 8, 8)) + 1))
dimnames(large) <- list(paste0("R", 1:1200), paste0("C", 1:6))
correspondence("large", as.data.frame(large), c(2, 4, 7, 12))
