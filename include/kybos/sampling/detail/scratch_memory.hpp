// Hands out the memory of one call, and frees it at the end.
#pragma once

#include <kybos/core/detail/overlap.hpp>
#include <kybos/core/detail/tiles.hpp>
#include <kybos/sampling/workspace.hpp>

#include <cstdlib>
#include <new>

namespace kybos::detail {

/// Takes from the caller's View, or from a buffer on the stack, while that lasts. The rest comes from a
/// Workspace, which an instance always has, or from the heap. All threads of a team call it alike, and get
/// the same memory.
template <class Exec>
class ScratchMemory {
 public:
  /// How much is taken.
  struct Mark {
    i64 bytes = 0;
    std::size_t blocks = 0;
  };

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION ScratchMemory(const char* call, const Exec& exec, const Scratch& given)
      : call_(call), exec_(exec), given_(given) {
    if constexpr (Instance<Exec>) {
      if (given.data_ != nullptr) fail(call, "an execution space takes a Workspace, not a Scratch of a View");
      if (given.workspace_ == nullptr) given_.workspace_ = &own_;
    } else if constexpr (Team<Exec>) {
      if (given.workspace_ != nullptr) fail(call, "a team takes a Scratch of a View, not a Workspace");
    }
    KOKKOS_IF_ON_HOST((const bool reached = given.on_host_;
                       if (!reached) fail(call, "the host cannot access the Scratch");))
    KOKKOS_IF_ON_DEVICE((if (!given.on_device_) fail(call, "the device cannot access the Scratch");))
    if (uses_stack && given.data_ == nullptr) {
      given_.data_ = stack_;
      given_.bytes_ = sizeof stack_;
    }
  }

  ScratchMemory(const ScratchMemory&) = delete;
  ScratchMemory& operator=(const ScratchMemory&) = delete;

  /// A team leaves through a barrier.
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION ~ScratchMemory() { rewind({}); }

  KYBOS_INLINE const char* call() const { return call_; }
  KYBOS_INLINE const Exec& exec() const { return exec_; }

  /// Not initialised.
  template <class T>
  KYBOS_FUNCTION T* take(i64 count) {
    static_assert(alignof(T) <= line);
    return static_cast<T*>(take_bytes(count * i64{sizeof(T)}));
  }

  /// The same in host memory, whatever an instance's own is.
  template <class T>
  T* take_on_host(i64 count) {
    if constexpr (Instance<Exec>) {
      return static_cast<T*>(given_.workspace_->block(Kokkos::DefaultHostExecutionSpace(), taken_.blocks++,
                                                      static_cast<std::size_t>(count) * sizeof(T), true));
    } else {
      return take<T>(count);
    }
  }

  KYBOS_INLINE Mark mark() const { return taken_; }

  /// Gives back what was taken since the mark.
  KYBOS_FUNCTION void rewind(const Mark& mark) {
    if constexpr (Team<Exec>) exec_.team_barrier();
    if constexpr (!Instance<Exec>) {
      for (; given_.workspace_ == nullptr && taken_.blocks > mark.blocks; --taken_.blocks) {
        void** const block = heap_;
        heap_ = by_one_thread([block] {
          auto** const next = static_cast<void**>(*block);
          ::free(static_cast<void*>(block));  // NOLINT(*-no-malloc): a device has no aligned operator new
          return next;
        });
      }
    }
    taken_ = mark;
  }

  template <class A>
  KYBOS_FUNCTION void check_apart_from(const A& array) const {
    if (given_.data_ != stack_ && overlap(elements_of(given_.data_, given_.bytes_), array))
      fail(call_, "the Scratch overlaps another argument");
  }

 private:
  static constexpr i64 line = 64;
  // A host instance has finished each launch when that returns; a team's threads cannot share a stack.
  static constexpr bool uses_stack = !Team<Exec> && !Tiled<Exec>;
  /// In its place a device has one block for the small pieces, since each allocation costs as much as a
  /// launch.
  static constexpr i64 arena_bytes = 1 << 17;

  KYBOS_INLINE static i64 to_line(const void* memory) {
    return static_cast<i64>(-reinterpret_cast<std::uintptr_t>(memory) % line);
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION void* take_bytes(i64 bytes) {
    if constexpr (Tiled<Exec>) {
      if (given_.data_ == nullptr && bytes < arena_bytes) {
        given_.data_ = static_cast<char*>(given_.workspace_->block(exec_, 0, arena_bytes));
        given_.bytes_ = arena_bytes;
      }
    }
    const i64 start = taken_.bytes + to_line(given_.data_ + taken_.bytes);
    if (start + bytes <= given_.bytes_) {
      taken_.bytes = start + bytes;
      return given_.data_ + start;
    }
    const auto size = static_cast<std::size_t>(bytes);
    if constexpr (Instance<Exec>) {
      return given_.workspace_->block(exec_, (Tiled<Exec> ? 1 : 0) + taken_.blocks++, size);
    } else {
      KOKKOS_IF_ON_HOST((if (given_.workspace_ != nullptr) return given_.workspace_->block(
          Kokkos::DefaultHostExecutionSpace(), taken_.blocks++, size);))
      heap_ = by_one_thread([this, size] { return new_block(size + line); });
      ++taken_.blocks;
      return reinterpret_cast<char*>(heap_ + 1) + to_line(static_cast<void*>(heap_ + 1));
    }
  }

  /// A block starts with the address of the one before.
  KYBOS_FUNCTION void** new_block(std::size_t size) const {
    auto** const block = static_cast<void**>(::malloc(size));  // NOLINT(*-no-malloc)
    if (block == nullptr) {
      KOKKOS_IF_ON_HOST((throw std::bad_alloc();))
      KOKKOS_IF_ON_DEVICE((fail(call_, "the device's heap is full: pass a Scratch that is large enough");))
    }
    KOKKOS_IF_ON_HOST((prefer_huge_pages(static_cast<void*>(block), size);))
    *block = static_cast<void*>(heap_);
    return block;
  }

  template <class F>
  KYBOS_INLINE void** by_one_thread(const F& function) const {
    if constexpr (Team<Exec>) {
      std::uintptr_t address = 0;
      Kokkos::single(
          Kokkos::PerTeam(exec_),
          [&](std::uintptr_t& result) { result = reinterpret_cast<std::uintptr_t>(function()); }, address);
      return reinterpret_cast<void**>(address);  // NOLINT(*-no-int-to-ptr)
    } else {
      return function();
    }
  }

  struct Nothing {};

  const char* call_;
  const Exec& exec_;
  Scratch given_;
  Mark taken_;
  void** heap_ = nullptr;
  std::conditional_t<Instance<Exec>, Workspace, Nothing> own_;
  char stack_[!uses_stack ? 1 : compiling_device_code ? 4096 : 32768];
};

}  // namespace kybos::detail
