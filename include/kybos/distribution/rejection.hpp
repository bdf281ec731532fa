// A user's distribution, by rejection from a proposal.
//
// The first attempt reads the draw's fixed bits and the others its private stream, so each draw can still be
// computed alone.
#pragma once

#include <kybos/distribution/detail/own_functions.hpp>
#include <kybos/distribution/detail/wrapper.hpp>
#include <kybos/distribution/uniform.hpp>

namespace kybos {

/// Write Rejection(proposal, accept). `accept(x)` returns whether to keep the proposal x, or the probability
/// of keeping it. A draw whose `max_attempts` proposals are all refused is an error.
template <Distribution Proposal, class Accept>
class Rejection : public detail::Wrapper<Proposal> {
 public:
  using result_type = typename Proposal::result_type;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION Rejection(const Proposal& proposal, Accept accept, std::int64_t max_attempts = 1'000'000)
      : detail::Wrapper<Proposal>(proposal), accept_(accept), max_attempts_(max_attempts) {
    detail::require(max_attempts > 0, "Rejection", "max_attempts", max_attempts, "it must be positive");
  }

  KYBOS_INLINE int bits() const {
    return detail::draw_bits("Rejection", this->base()) + (by_chance ? Uniform<double>::bits() : 0);
  }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    for (std::int64_t attempt = 1;; ++attempt) {
      result_type x = source(this->base());
      if (keeps(accept_(static_cast<const result_type&>(x)), source)) return x;
      detail::require(attempt < max_attempts_, "Rejection", "max_attempts", max_attempts_,
                      "that many proposals in a row were refused");
    }
  }

 private:
  using Verdict = detail::ResultOf<Accept, result_type>;
  static_assert(detail::OneOf<Verdict, bool, float, double>,
                "kybos::Rejection: accept must return a bool, or a probability as a float or a double");
  static constexpr bool by_chance = detail::Real<Verdict>;

  template <class Source>
  KYBOS_INLINE static bool keeps(Verdict verdict, [[maybe_unused]] Source& source) {
    if constexpr (by_chance) {
      constexpr double rounded_one = 1 + 1e-5;  // a tight envelope passes 1 by rounding
      const auto chance = static_cast<double>(verdict);
      detail::require(chance >= 0 && chance <= rounded_one, "Rejection", "accept(x)", verdict,
                      "it must be a probability, from 0 to 1");
      return source(Uniform<double>()) < chance;
    } else {
      return verdict;
    }
  }

  Accept accept_;
  std::int64_t max_attempts_;
};

}  // namespace kybos
