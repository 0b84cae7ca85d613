"""What the abbreviations in column headers mean."""

from benkar_app.i18n import N_, _

_TERMS = {
    "FACOR": N_("FACOR: the class that the tree, or the given partition, puts the row in."),
    "DIS": N_("DIS: the class whose centre is nearest to the row."),
    "maxprob": N_("The row's probability of belonging to its nearest class."),
    "dis": N_("The row's distance to the centre of this class."),
    "P": N_("The row's probability of belonging to this class. A row's probabilities add up to 1."),
    "mass": N_("The share of the table's total that this point carries."),
    "F": N_("F: the coordinate on this axis."),
    "COR": N_("COR, the squared cosine: the share of the point's inertia that this axis or variable shows."),
    "CTR": N_("CTR, the contribution: the share of this axis's or variable's inertia that comes from the point."),
    "QLT": N_("QLT, the quality: the sum of COR over the first two axes, or how well the first plane shows the point."),
    "INR": N_("INR: the point's share of the total inertia."),
    "IND": N_("IND: the node's level as a share of the total inertia."),
    "D": N_("D: the difference between branch A and branch B."),
    "COD": N_("COD: the share of the difference between the two branches that lies along this axis or variable."),
    "CTD": N_("CTD: the share of this axis's or variable's inertia that this split accounts for."),
    "v": N_("The test value: how many standard deviations the class lies from a random draw. Beyond ±2 is notable."),
    "agreement": N_("The share of rows whose FACOR class is also their nearest."),
    "clearly": N_(
        "The share of rows that lie nearest to their own class, with a high probability. The verdict rests on it."
    ),
    "confident": N_(
        "Karapistolis's figure: the share of rows that agree and whose probability is in the last two bins."
    ),
    "between": N_("The inertia between the classes, as a share of the total."),
    "silhouette": N_("From −1 to 1: how much nearer a row is to its own class than to the next, on average."),
    "jaccard": N_("The rows that two classes share, over the rows in either; the mean over the resamples."),
}


def tip(term: str) -> str:
    return _(_TERMS[term])
