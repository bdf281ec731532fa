#include <kybos/core/detail/throw.hpp>
#include <kybos/mpi/detail/split.hpp>

#include <algorithm>
#include <array>

namespace kybos::detail {
namespace {

Message slice(i64 peer, const Table<i64>& starts, void* data, i64 item_bytes) {
  return {peer, static_cast<char*>(data) + starts[peer] * item_bytes,
          (starts[peer + 1] - starts[peer]) * item_bytes};
}

}  // namespace

Split::Split(Group& group, const Side& source, const Side& destination)
    : rank(group.rank()), sources(group.size() + 1), targets(group.size() + 1) {
  const auto all = group.gather(std::array{source, destination});
  const auto side = [&](i64 number) { return all[number / 2][number % 2 == 0 ? 0 : 1]; };
  const auto describe = [&](i64 number) {
    return std::string(number % 2 == 0 ? "is read" : "is written") + " on rank " +
           std::to_string(number / 2) + " has " + std::to_string(side(number).row_bytes) + " bytes";
  };
  for (i64 number = 0, first = -1; number < 2 * group.size(); ++number) {
    Table<i64>& firsts = number % 2 == 0 ? sources : targets;
    if (__builtin_add_overflow(firsts[number / 2], side(number).rows, &firsts[number / 2 + 1]))
      throw_bad_call(group.call(), "the pieces' sizes must add up to less than 2^63");
    if (side(number).rows == 0) continue;
    if (first < 0) first = number;
    row_bytes = side(first).row_bytes;
    if (side(number).widths != side(first).widths) {
      const std::string cause = "the widths of the arrays' rows differ: a row that " + describe(first) +
                                ", and one that " + describe(number) +
                                (side(number).row_bytes == row_bytes ? " in other parts" : "");
      throw_bad_call(group.call(), cause.c_str());
    }
  }
}

std::vector<Message> messages_to(const Group& group, const Table<i64>& starts, void* data, i64 item_bytes) {
  Table<Message> messages(group.size());
  for (i64 d = 0; d < group.size(); ++d) messages[d] = slice(group.ahead(d), starts, data, item_bytes);
  return messages;
}

std::vector<Message> messages_from(const Group& group, const Table<i64>& starts, void* data, i64 item_bytes) {
  Table<Message> messages(group.size());
  for (i64 d = 0; d < group.size(); ++d) messages[d] = slice(group.behind(d), starts, data, item_bytes);
  return messages;
}

std::vector<Message> in_turns(const std::vector<Message>& a, const std::vector<Message>& b) {
  std::vector<Message> both;
  for (std::size_t i = 0; i < a.size(); ++i) both.insert(both.end(), {a[i], b[i]});
  return both;
}

}  // namespace kybos::detail
