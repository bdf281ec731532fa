// Chooses the instruction set.
#include <kybos/core/detail/throw.hpp>
#include <kybos/fill/detail/formula_kernels.hpp>
#include <kybos/fill/instruction_set.hpp>

#include <atomic>

#include "kernel_table.hpp"
#include "text.hpp"

namespace kybos {
namespace {

using detail::KernelTable;

std::vector<const KernelTable*> choices() {
  std::vector<const KernelTable*> tables = detail::supported_kernels();
  tables.push_back(nullptr);
  return tables;
}

std::string_view name_of(const KernelTable* table) { return table != nullptr ? table->name : "scalar"; }

}  // namespace

std::atomic<const KernelTable*> detail::chosen_kernels{choices().front()};

const detail::Transform<detail::Recipes>* detail::vector_transforms() noexcept { return current_kernels(); }

const detail::FormulaKernels& detail::formula_kernels(const Transform<Recipes>& transforms) noexcept {
  return *static_cast<const KernelTable&>(transforms).formulas;
}

const detail::SamplingKernels* detail::sampling_kernels() noexcept { return current_kernels(); }

std::string_view instruction_set() { return name_of(detail::current_kernels()); }

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const KernelTable* table : choices()) names.push_back(name_of(table));
  return names;
}

void use_instruction_set(std::string_view name) {
  std::string cause = "name = " + detail::quoted(name) + ", but this build and processor have only";
  for (const KernelTable* table : choices()) {
    if (detail::same_letters(name, name_of(table))) {
      detail::chosen_kernels.store(table, std::memory_order_release);
      return;
    }
    cause.append(" ").append(name_of(table));
  }
  detail::throw_bad_call("use_instruction_set", cause.c_str());
}

}  // namespace kybos
