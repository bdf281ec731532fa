// The formulas that src/vector/formulas.cpp makes kernels of.
#pragma once

#include <kybos/distribution/detail/formulas/compositions.hpp>
#include <kybos/distribution/detail/formulas/counts.hpp>
#include <kybos/distribution/detail/formulas/directions.hpp>
#include <kybos/distribution/detail/formulas/inverses.hpp>
#include <kybos/distribution/detail/formulas/spectra.hpp>
#include <kybos/distribution/detail/formulas/truncation.hpp>
#include <kybos/distribution/detail/formulas/vectors.hpp>

namespace kybos::detail {

template <class T>
using VectorFormulas = List<PieceRecipe<T, false>, PieceRecipe<T, true>, NormalVectorRecipe<T>,
                            CorrelatingRecipe<T>, DirichletFormula<T>>;

/// Recipes of one field, and those that read a window in their own way.
using FieldFormulas =
    List<Inverses<float>, Inverses<double>, GeometricRecipe, RoughGeometricRecipe, BernoulliRecipe,
         CategoryRecipe, VectorFormulas<float>, VectorFormulas<double>, MultinomialFormula<>>;

/// Those of attempts.hpp.
using AttemptFormulas =
    List<Truncation, GammaFormula<false>, GammaFormula<true>, StudentFormula, BetaFormula, CountFormula,
         NegativeBinomialFormula, MaxwellFormula, WattFormula, PlanckFormula, MaxwellJuttnerFormula,
         VonMisesFormula, DirectionFormula<2>, DirectionFormula<3>, BallFormula<2>, BallFormula<3>>;

}  // namespace kybos::detail
