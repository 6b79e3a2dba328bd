"""Random closed, basic DRSs."""

from ccgpipe.drs import Box, Disjunction, Equality, Equivalence, Implication, Negation, Predicate, Referent, Sort


def random_box(rng, depth, visible=("ann",)):
    referents = tuple(Referent(rng.choice([Sort.ENTITY, Sort.EVENT])) for _ in range(rng.choice([0, 0, 1, 3])))
    visible = (*visible, *referents)
    conditions = [Predicate("dog", (referent,)) for referent in referents]
    conditions += [_condition(rng, depth, visible) for _ in range(rng.randint(1, 2))]
    return Box(referents, tuple(conditions))


def _condition(rng, depth, visible):
    def inner(*more):
        return random_box(rng, depth - rng.randint(1, 2), (*visible, *more))

    match rng.randrange(6 if depth > 0 else 2):
        case 0:
            return Predicate(rng.choice(["see", "東京"]), tuple(rng.choices(visible, k=2)))
        case 1:
            return Equality(*rng.choices(visible, k=2))
        case 2:
            return Negation(inner())
        case 3:
            return Implication(antecedent := inner(), inner(*antecedent.referents))
        case 4:
            return Equivalence(inner(), inner())
    return Disjunction((inner(), inner()))
