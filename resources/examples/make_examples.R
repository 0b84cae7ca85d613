# Writes the bundled examples. Run from the top of the checkout, with r-cran-psychtools and r-cran-factominer:
#   Rscript resources/examples/make_examples.R
save <- function(table, name) write.csv(table, file.path("resources/examples", name), row.names = FALSE, na = "", quote = FALSE)

bfi <- psychTools::bfi
items <- c(E2 = "Hard to approach others", E3 = "Captivates people", E4 = "Makes friends easily",
           N1 = "Gets angry easily", N2 = "Gets irritated easily", N3 = "Has mood swings")
education <- c("At school", "Finished school", "Some college", "College graduate", "Graduate degree")
save(data.frame(ID = rownames(bfi), setNames(bfi[names(items)], items), Gender = c("Male", "Female")[bfi$gender],
                Education = education[bfi$education], Age = bfi$age, check.names = FALSE), "personality.csv")

data(children, package = "FactoMineR")
counts <- setNames(children[1:14, 1:5], c("Unqualified", "CEP", "BEPC", "High school", "University"))
save(data.frame(Reason = rownames(counts), counts, check.names = FALSE), "children.csv")

# Simulated: four kinds of visitor, each with its own mean rating of the paper's nine questions.
set.seed(1721)
questions <- c("Cleanliness", "Natural beauty", "Prices", "Sights", "Cuisine", "Nightlife", "Architecture", "Safety", "Friendliness")
kinds <- rbind(c(2.0, 4.4, 3.9, 4.6, 3.8, 2.0, 4.5, 3.8, 4.0), c(3.9, 3.9, 1.8, 2.9, 4.5, 4.7, 2.7, 3.9, 4.4),
               c(4.2, 4.2, 4.2, 4.1, 4.3, 4.1, 4.0, 4.3, 4.5), c(1.7, 4.0, 2.0, 3.9, 4.2, 3.9, 3.5, 1.9, 2.6))
kind <- sample(4, 1721, replace = TRUE, prob = c(0.27, 0.22, 0.36, 0.15))
ratings <- pmin(pmax(round(kinds[kind, ] + rnorm(1721, sd = 0.25) + matrix(rnorm(1721 * 9, sd = 0.6), 1721)), 1), 5)
save(data.frame(IND = paste0("I", 1:1721), setNames(as.data.frame(ratings), questions), check.names = FALSE), "visitors-simulated.csv")
