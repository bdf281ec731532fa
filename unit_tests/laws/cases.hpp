// Joins the catalogue to the reference.
#pragma once

#include <charconv>

#include "catalogue.hpp"
#include "law.hpp"
#include "reference.hpp"

namespace kybos::test {

using Parameters = std::vector<double>;

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The shortest text that reads back the same.
template <class V>
std::string text(V value) {
  char buffer[32];
  return {buffer, std::to_chars(buffer, std::end(buffer), value).ptr};
}

/// A line of the catalogue, in one precision.
template <class V>
struct Kind {
  struct Parameter {
    std::string name, rule;
  };

  int index;  // in the order of for_each_kind
  std::string name;
  std::vector<Parameter> parameters;
  Method method;
  Precision precision;
  bool cdf_in_kernels;
  std::unique_ptr<Law<V>> (*maker)(const double*);

  std::unique_ptr<Law<V>> make(const Parameters& values) const { return maker(values.data()); }

  std::string type() const {
    return name + (std::is_integral_v<V> ? "" : precision.is_float() ? "<float>" : "<double>");
  }

  std::string call(const Parameters& values) const {
    std::string list;
    for (const double value : values) list += (list.empty() ? "" : ", ") + text(value);
    return type() + "(" + list + ")";
  }
};

template <class V>
class KindLister {
 public:
  std::vector<Kind<V>> kinds;

  template <class M>
  void operator()(M /*maker*/, const char* name, const char* parameters, Method method) {
    using T = typename M::Type::result_type;
    if constexpr (std::is_same_v<Widened<T>, V>) {
      add(name, parameters, method, Precision::of<ProbabilityOf<T>>(), M::cdf_in_kernels, make<M>);
    }
    ++index_;
  }

 private:
  template <class M>
  static std::unique_ptr<Law<V>> make(const double* values) {
    return std::unique_ptr<Law<V>>(new LawOf(M::make(values)));
  }

  [[gnu::noinline]] void add(const char* name, const char* parameters, Method method, Precision precision,
                             bool cdf_in_kernels, std::unique_ptr<Law<V>> (*maker)(const double*)) {
    kinds.push_back({index_, name, {}, method, precision, cdf_in_kernels, maker});
    std::istringstream words(parameters);
    for (std::string word; words >> word;) {
      const std::size_t end = std::min(word.find_first_of("<>#~"), word.size());
      kinds.back().parameters.push_back({word.substr(0, end), word.substr(end)});
    }
  }

  int index_ = 0;
};

template <class V>
const std::vector<Kind<V>>& kinds() {
  static const std::vector<Kind<V>> all = [] {
    KindLister<V> lister;
    for_each_kind(lister);
    return lister.kinds;
  }();
  return all;
}

/// The kind with this type, such as "Gamma<float>" or "Poisson".
template <class V>
const Kind<V>& kind_of(const std::string& type) {
  for (const Kind<V>& kind : kinds<V>()) {
    if (kind.type() == type) return kind;
  }
  throw std::out_of_range("the catalogue has no " + type);
}

template <class V>
struct Case {
  const Kind<V>* kind;
  Parameters parameters;
  Reference<V> reference;
  std::unique_ptr<Law<V>> law;
  bool ordinary;  // the first of its kind is

  std::string call() const { return kind->call(parameters); }
};

/// Each block of the reference, in each precision that holds its parameters.
template <class V>
const std::vector<Case<V>>& cases() {
  static const std::vector<Case<V>> all = [] {
    std::vector<Case<V>> found;
    std::string last_name;
    for (const char* block : reference_blocks) {
      const Heading heading(block);
      const bool first = std::exchange(last_name, heading.name) != heading.name;
      for (const Kind<V>& kind : kinds<V>()) {
        const auto fits = [&](double value) { return kind.precision.holds(value); };
        if (kind.name == heading.name && std::all_of(heading.numbers.begin(), heading.numbers.end(), fits))
          found.push_back({&kind, heading.numbers, Reference<V>(block), kind.make(heading.numbers), first});
      }
    }
    return found;
  }();
  return all;
}

/// The first case whose call starts like this.
template <class V>
const Case<V>& case_of(const std::string& call) {
  for (const Case<V>& found : cases<V>()) {
    if (found.call().starts_with(call)) return found;
  }
  throw std::out_of_range("the reference has no " + call);
}

template <class Check>
void for_each_case(const Check& check) {
  for (const auto& real : cases<double>()) check(real);
  for (const auto& discrete : cases<int64_t>()) check(discrete);
}

template <class Check>
void for_each_listed_kind(const Check& check) {
  for (const auto& real : kinds<double>()) check(real);
  for (const auto& discrete : kinds<int64_t>()) check(discrete);
}

}  // namespace kybos::test
