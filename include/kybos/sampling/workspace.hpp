// Memory for the calls that need some.
#pragma once

#include <kybos/core/detail/view_elements.hpp>
#include <kybos/core/errors.hpp>
#include <kybos/fill/allocate.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace kybos {

namespace detail {
template <class Exec>
class ScratchMemory;
}

/// Keeps a call's scratch for the next call, which then need not allocate, free or fence. It grows to the
/// largest need. Calls that share one must not run at the same time, so keep one for each instance. Like a
/// View, it must be gone before Kokkos is finalised.
class Workspace {
 public:
  // If these two were defaulted, nvcc would try to compile them for the device.
  Workspace() {}   // NOLINT(*-equals-default)
  ~Workspace() {}  // NOLINT(*-equals-default)

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace(Workspace&&) = default;
  Workspace& operator=(Workspace&&) = default;

  /// How much memory it holds.
  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const Block& block : blocks_) sum += block.bytes;
    return sum;
  }

  /// Frees that memory.
  void clear() { blocks_.clear(); }

 private:
  template <class Exec>
  friend class detail::ScratchMemory;

  struct Block {
    std::shared_ptr<void> view;
    void* data = nullptr;
    std::size_t bytes = 0;
    std::string_view space;
  };

  /// Blocks that stage a device's data on the host are kept apart, so that neither kind displaces the other.
  template <class Exec>
  void* block(const Exec& exec, std::size_t number, std::size_t bytes, bool staging = false) {
    using Space = typename Exec::memory_space;
    if (2 * number >= blocks_.size()) blocks_.resize(2 * number + 2);
    Block& block = blocks_[2 * number + (staging ? 1 : 0)];
    if (block.bytes < bytes || block.space != Space::name()) {
      // A need that has grown once, as a count of particles does, is likely to grow again.
      if (block.bytes < bytes) bytes = detail::larger(bytes, block.bytes + block.bytes / 8);
      block = {};
      const auto view =
          std::make_shared<Kokkos::View<char*, Exec>>(detail::allocate<char>("workspace", exec, bytes));
      block = {view, view->data(), bytes, Space::name()};
    }
    return block.data;
  }

  std::vector<Block> blocks_;
};

/// The optional last argument of a call that needs memory: a Workspace or, for a team or the calling thread,
/// Scratch(view). What such a View cannot hold comes from the heap.
class Scratch {
 public:
  Scratch() = default;
  Scratch(Workspace& workspace) : workspace_(&workspace) {}  // NOLINT(*-explicit-*)

  /// A contiguous View of any type, such as a piece of team scratch. Calls overwrite it, and it must
  /// outlive them.
  template <detail::AnyView V>
  KYBOS_FUNCTION explicit Scratch(const V& view)
      : data_(reinterpret_cast<char*>(view.data())),
        bytes_(static_cast<detail::i64>(view.size() * sizeof(typename V::value_type))),
        on_host_(detail::host_can_access<typename V::memory_space>),
        on_device_(detail::can_access<Kokkos::DefaultExecutionSpace, typename V::memory_space>) {
    if (!view.span_is_contiguous()) detail::fail("Scratch", "the View must be contiguous");
  }

  template <detail::AnyView V>
  KYBOS_FUNCTION explicit Scratch(const V&& view) : Scratch(view) {
    KOKKOS_IF_ON_HOST(
        (if (view.use_count() == 1) detail::fail("Scratch", "the View is a temporary that owns its memory");))
  }

 private:
  template <class Exec>
  friend class detail::ScratchMemory;

  Workspace* workspace_ = nullptr;
  char* data_ = nullptr;
  detail::i64 bytes_ = 0;
  bool on_host_ = true, on_device_ = true;
};

}  // namespace kybos
